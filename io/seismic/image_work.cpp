#include "io/seismic/image_work.hpp"

#include "io/seismic/image_pieces.hpp"
#include "physics/rtm/regrid.hpp"

namespace lilliput::io {

bool ImageWork::output_is_finished() const { return image_is_written(imaging_.output, facts_); }

bool ImageWork::is_intact(const hdf5::Reader& piece, std::size_t /*shot*/) const {
  return shot_image_is_intact(piece, bins_.count);
}

ShotWork::Save ImageWork::run(std::size_t shot, const Worker& worker) {
  std::optional<rtm::Migration>& migration = migrations_[worker.index];
  if (!migration) {
    migration.emplace(problem_, imaging_.options, plan_, scratch_.value(), worker.done,
                      worker.timetable);
  }
  const auto reading = worker.timetable.time("reading gathers");
  rtm::ShotImage image = migration->image_of(gathers_.read(shot));
  return [image = std::move(image)](hdf5::Writer& piece) { save_shot_image(image, piece); };
}

void ImageWork::release() {
  for (std::optional<rtm::Migration>& migration : migrations_) {
    if (migration) traffic_ += migration->traffic();
    migration.reset();
  }
  scratch_.reset();
}

void ImageWork::merge(const Paths& pieces, hdf5::Writer& sum,
                      const std::atomic<bool>& is_cancelled) const {
  ImagePieces(pieces, bins_.count).write_sum(sum, is_cancelled);
}

std::vector<float> ImageWork::finished(const rtm::Volume& image, const CellBox& slab) const {
  std::vector<float> values =
      rtm::values_in(rtm::regridded(image, problem_.earth.grid, facts_.grid), slab);
  if (imaging_.mute_depths.empty()) return values;
  const auto column = [&](int x) {
    return imaging_.mute_depths.begin() + Index{x} * facts_.grid.shape[rtm::y_axis];
  };
  rtm::mute_above({column(slab.low[rtm::x_axis]), column(slab.high[rtm::x_axis])}, facts_.grid,
                  values);
  return values;
}

// The ranks make the slabs in turn, and the first writes them.
void ImageWork::write_output(const Group& world, const Paths& pieces) {
  ImagePieces terms(pieces, bins_.count);
  rtm::Stacks stacks(problem_.earth.grid, imaging_.options,
                     {terms.places(), [&](int bin, rtm::Stack& stack) { terms.add(bin, stack); }},
                     world);
  const std::vector<rtm::Volume> images = stacks.images();
  if (!world.is_first()) {
    const std::vector<CellBox> slabs = rtm::slabs_of(rtm::all_nodes(facts_.grid));
    for (std::size_t n = world.index(); n < slabs.size(); n += world.count()) {
      std::vector<std::vector<float>> made;
      made.reserve(images.size());
      for (const rtm::Volume& image : images) made.push_back(finished(image, slabs[n]));
      for (const auto& values : made) world.send(values.data(), values.size() * sizeof(float), 0);
    }
    return;
  }
  int slabs_done = 0;
  write_image(imaging_.output, facts_, [&](const CellBox& slab) {
    const int maker = slabs_done++ % world.count();
    rtm::Image result;
    for (const rtm::Volume& image : images) {
      auto& values = result.stack.empty() ? result.stack : result.by_offset.emplace_back();
      values = maker == 0 ? finished(image, slab) : std::vector<float>(slab.cells());
      if (maker != 0) world.receive(values.data(), values.size() * sizeof(float), maker);
    }
    return result;
  });
}

}  // namespace lilliput::io
