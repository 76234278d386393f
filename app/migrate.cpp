#include "app/commands.hpp"

namespace lilliput::app {

void add_migrate(CLI::App& /*program*/) {}

}  // namespace lilliput::app
