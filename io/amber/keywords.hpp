// Every keyword of an mdin or DISANG file that Lilliput knows, and what becomes of it.
#pragma once

#include <string_view>
#include <vector>

#include "io/amber/namelist.hpp"

namespace lilliput::io::amber {

enum class Support {
  supported,
  no_effect,  ///< accepted with any value, as it cannot change the result
  refused,    ///< unless it has the value that switches it off
};

struct Keywords {
  std::string_view namelist;
  Support support;
  /// With blanks between them. A refused keyword is followed by "=value" if that switches it off.
  std::string_view names;
  std::string_view subject;  ///< of a refusal
};

const std::vector<Keywords>& known_keywords();

/// Throws InputError for the first keyword that is unknown or refused.
void check_keywords(const Namelist& namelist);

}  // namespace lilliput::io::amber
