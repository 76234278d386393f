#include "app/commands.hpp"

namespace lilliput::app {

void add_demo(CLI::App& /*program*/) {}

}  // namespace lilliput::app
