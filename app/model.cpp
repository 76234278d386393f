#include "app/commands.hpp"

namespace lilliput::app {

void add_model(CLI::App& /*program*/) {}

}  // namespace lilliput::app
