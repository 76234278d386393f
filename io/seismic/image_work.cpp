#include "io/seismic/image_work.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "io/seismic/volume.hpp"
#include "physics/rtm/regrid.hpp"

namespace lilliput::io {
namespace {

std::string stack_name(std::size_t n) { return fmt::format("/stack{}", n); }

}  // namespace

bool ImageWork::output_is_finished() const { return image_is_written(imaging_.output, facts_); }

void ImageWork::begin() { stacks_ = rtm::Stacks(problem_.earth.grid, imaging_.options); }

hdf5::Shape ImageWork::shape_of_digits() const {
  hdf5::Shape shape = shape_of(problem_.earth.grid);
  shape.push_back(2);
  return shape;
}

void ImageWork::restore(const hdf5::Reader& piece) {
  for (std::size_t n = 0; n < stacks_.all().size(); ++n) {
    const std::string name = stack_name(n);
    const std::optional<std::int64_t> place = piece.integer(name, "place");
    if (!place || std::abs(*place) > -rtm::Stack::no_place ||
        piece.shape(name) != shape_of_digits()) {
      throw InputError{piece.path().string(), "this piece of the checkpoint is damaged",
                       "remove this file, and its shots will be run again"};
    }
    stacks_.all()[n].add(static_cast<int>(*place), piece.read<std::int64_t>(name).data());
  }
}

void ImageWork::run(std::size_t shot, rtm::WorkDone& work) {
  if (!migration_) {
    migration_.emplace(problem_, imaging_.options, plan_, scratch_.emplace(imaging_.scratch), work,
                       timetable_);
  }
  const auto reading = timetable_.time("reading gathers");
  migration_->add_shot(gathers_.read(shot), stacks_);
  traffic_ = migration_->traffic();
}

void ImageWork::release() {
  migration_.reset();
  scratch_.reset();
}

void ImageWork::pool(const Group& group) {
  for (rtm::Stack& stack : stacks_.all()) stack.pool(group);
}

double ImageWork::bytes_to_save() const {
  return 2.0 * sizeof(std::int64_t) *
         static_cast<double>(problem_.earth.grid.cells() * stacks_.size());
}

void ImageWork::save(hdf5::Writer& piece) {
  for (std::size_t n = 0; n < stacks_.all().size(); ++n) {
    const rtm::Stack& stack = stacks_.all()[n];
    piece.write<std::int64_t>(stack_name(n), shape_of_digits(), {stack.digits()});
    piece.set(stack_name(n), "place", stack.place());
  }
}

void ImageWork::write_output() {
  rtm::Image image = stacks_.image();
  const auto finish = [&](std::vector<float>& values) {
    rtm::regrid(values, problem_.earth.grid, facts_.grid);
    rtm::mute_above(imaging_.mute_depths, facts_.grid, values);
  };
  finish(image.stack);
  for (std::vector<float>& part : image.by_offset) finish(part);
  write_image(imaging_.output, image, facts_);
}

}  // namespace lilliput::io
