// What a seismic job file means: its keys, checked and turned into the library's types.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "io/job/job_file.hpp"
#include "io/seismic/image_files.hpp"
#include "io/seismic/map_frame.hpp"
#include "io/seismic/planned_survey.hpp"
#include "io/seismic/recorded_survey.hpp"
#include "physics/rtm/plan.hpp"

namespace lilliput::io {

/// [model], [source] and [solver].
struct Setting {
  rtm::Problem problem;
  MapFrame frame;
  int ranks_per_shot = 1;
  bool choose_grid = false;  ///< solver.spacing is "auto"
  bool wavelet_is_file = false;
  std::vector<std::filesystem::path> inputs;  ///< every file that was read, the job too
};

/// [image].
struct Imaging {
  rtm::ImageOptions options;
  std::filesystem::path output;
  std::filesystem::path scratch;
  LineNumbers line_numbers;
  std::optional<rtm::DirectMute> direct_mute;
  std::vector<double> mute_depths;  ///< of each column, from the top of the grid; empty for none
};

/// Also refuses sections that no command knows.
Setting read_setting(const JobFile& job);

/// [survey], and the selection in [data].
PlannedSurvey read_planned_survey(const JobFile& job, const Setting& setting);

/// [data], for reading. A wildcard must not catch one of `other_inputs`.
Recording read_recording(const JobFile& job,
                         const std::vector<std::filesystem::path>& other_inputs);

Imaging read_imaging(const JobFile& job, const Setting& setting);

}  // namespace lilliput::io
