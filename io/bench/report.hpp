#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/pictures/picture.hpp"

namespace lilliput::io {

struct BenchReport {
  std::string name;  ///< of its files
  std::string table;
  std::string json;
  std::vector<Panel> picture;
};

/// Makes the folder if need be, or throws InputError, and gives its path back.
std::filesystem::path report_folder(const std::filesystem::path& folder);

/// Writes NAME.json and NAME.png into the folder, and prints the table or the JSON.
void publish(const BenchReport& report, const std::filesystem::path& folder, bool as_json);

}  // namespace lilliput::io
