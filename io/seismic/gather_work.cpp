#include "io/seismic/gather_work.hpp"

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
}

void GatherWork::restore(const hdf5::Reader& /*piece*/) {
  std::error_code missing;
  if (fs::file_size(partial_, missing) == description_.bytes_before(survey_.counts().used)) return;
  throw InputError{partial_.string(), "the checkpoint's gathers are missing or cut short",
                   "start again without --resume"};
}

void GatherWork::run(std::size_t shot, rtm::WorkDone& work) {
  rtm::Gather gather{survey_.geometry(shot), survey_.time(shot), {}};
  rtm::model_shot(problem_, plan_, gather, work, timetable_);
  if (!problem_.crew.is_first()) return;
  const auto writing = timetable_.time("writing output");
  if (!file_) file_.emplace(OpenFile::for_updating(partial_), description_);
  survey_.write(shot, gather, *file_);
}

void GatherWork::pool(const Group& group) {
  if (file_) file_->sync();
  group.barrier();
}

void GatherWork::save(hdf5::Writer& /*piece*/) {}

void GatherWork::write_output() { fs::rename(partial_, behind_links(output_)); }

}  // namespace lilliput::io
