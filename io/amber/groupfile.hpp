// The file of -groupfile: the flags of one job on each line.
#pragma once

#include <string>
#include <vector>

namespace lilliput::io::amber {

struct GroupLine {
  std::string place;
  std::vector<std::string> arguments;
};

/// Leaves out blank lines and comments. Throws InputError unless `count` lines remain.
std::vector<GroupLine> read_groupfile(const std::string& path, int count);

}  // namespace lilliput::io::amber
