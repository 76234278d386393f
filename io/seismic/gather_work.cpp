#include "io/seismic/gather_work.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "io/files/staged_file.hpp"
#include "physics/rtm/modelling.hpp"

namespace lilliput::io {

namespace fs = std::filesystem;

bool GatherWork::output_is_finished() const {
  const std::optional<segy::Layout> layout = segy::layout_if_any(output_);
  return layout && layout->fingerprint == description_.fingerprint &&
         layout->traces == survey_.counts().used;
}

void GatherWork::begin() {
  segy::Writer(OpenFile::for_writing(partial_), description_).write_file_header();
  fs::resize_file(partial_, description_.bytes_before(survey_.counts().used));
  flush();
}

void GatherWork::go_on() const {
  std::error_code missing;
  if (fs::file_size(partial_, missing) == description_.bytes_before(survey_.counts().used)) return;
  throw InputError{partial_.string(), "the checkpoint's gathers are missing or cut short",
                   "start again without --resume"};
}

std::uint32_t GatherWork::checksum_of(std::size_t shot) const {
  constexpr std::uint64_t bytes_at_a_time = 1 << 17;
  const OpenFile file = OpenFile::for_reading(partial_);
  const std::uint64_t end = description_.bytes_before(survey_.traces_before(shot + 1));
  std::vector<float> words(bytes_at_a_time / sizeof(float));
  std::uint32_t sum = 0;
  for (auto at = description_.bytes_before(survey_.traces_before(shot)); at < end;
       at += bytes_at_a_time) {
    const std::size_t bytes = std::min(bytes_at_a_time, end - at);
    file.read(at, reinterpret_cast<std::byte*>(words.data()), bytes);
    sum += checksum(words.data(), bytes / sizeof(float));
  }
  return sum;
}

bool GatherWork::is_intact(const hdf5::Reader& piece, std::size_t shot) const {
  const std::optional<std::int64_t> written = piece.integer("/", "checksum");
  return !written || written == checksum_of(shot);
}

ShotWork::Save GatherWork::run(std::size_t shot, const Worker& worker) {
  rtm::Gather gather{survey_.geometry(shot), survey_.time(shot), {}};
  rtm::model_shot(problem_, plan_, gather, worker.done, worker.timetable);
  if (!problem_.crew.is_first()) return [](hdf5::Writer& /*piece*/) {};
  return [this, shot, gather = std::move(gather)](hdf5::Writer& piece) {
    segy::Writer file(OpenFile::for_updating(partial_), description_);
    survey_.write(shot, gather, file);
    piece.set("/", "checksum", checksum_of(shot));
  };
}

void GatherWork::flush() const { OpenFile::for_updating(partial_).sync(); }

void GatherWork::write_output(const Group& world, const Paths& /*pieces*/) {
  flush();
  world.barrier();
  if (world.is_first()) fs::rename(partial_, behind_links(output_));
}

}  // namespace lilliput::io
