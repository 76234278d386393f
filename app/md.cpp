#include "app/commands.hpp"

namespace lilliput::app {

void add_md(CLI::App& /*program*/) {}

}  // namespace lilliput::app
