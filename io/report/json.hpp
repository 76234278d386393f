#pragma once

#include <toml++/toml.h>

#include <sstream>
#include <string>

namespace lilliput::io {

inline std::string as_json(const toml::table& table) {
  std::ostringstream text;
  text << toml::json_formatter(table);
  return text.str();
}

}  // namespace lilliput::io
