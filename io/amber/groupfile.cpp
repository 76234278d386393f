#include "io/amber/groupfile.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "io/amber/text.hpp"
#include "io/files/input_file.hpp"

namespace lilliput::io::amber {

std::vector<GroupLine> read_groupfile(const std::string& path, int count) {
  const std::string text = read_file(path, {16, "a groupfile"});
  std::vector<GroupLine> found;
  for (Lines lines(without_byte_order_mark(text)); !lines.done();) {
    std::vector<std::string> arguments;
    for (const std::string_view word : words(lines.next())) {
      if (word[0] == '#') break;
      arguments.emplace_back(word);
    }
    if (!arguments.empty()) found.push_back({place(path, lines.number()), arguments});
  }
  if (static_cast<int>(found.size()) != count) {
    throw InputError{path, fmt::format("this file has {} jobs, but -ng is {}", found.size(), count),
                     "make them agree"};
  }
  return found;
}

}  // namespace lilliput::io::amber
