#include "app/commands.hpp"

namespace lilliput::app {

void add_inspect(CLI::App& /*program*/) {}

}  // namespace lilliput::app
