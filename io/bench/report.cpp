#include "io/bench/report.hpp"

#include "core/log.hpp"
#include "io/files/staged_file.hpp"

namespace lilliput::io {

std::filesystem::path report_folder(const std::filesystem::path& folder) {
  std::error_code reported_below;
  std::filesystem::create_directories(folder, reported_below);
  require_writable(folder / "roofline.json");
  return folder;
}

void publish(const BenchReport& report, const std::filesystem::path& folder, bool as_json) {
  log_line(as_json ? report.json : report.table);
  const std::string stem = folder / report.name;
  write_file(stem + ".json", report.json + "\n");
  write_png(stem + ".png", report.picture, static_cast<int>(report.picture.size()));
  if (!as_json) log_info("wrote {0}.json and {0}.png", stem);
}

}  // namespace lilliput::io
