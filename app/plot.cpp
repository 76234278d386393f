#include "app/commands.hpp"

namespace lilliput::app {

void add_plot(CLI::App& /*program*/) {}

}  // namespace lilliput::app
