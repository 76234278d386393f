#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

#include "core/log.hpp"
#include "core/runtime.hpp"

int main(int argc, char** argv) {
  const lilliput::Runtime runtime;
  lilliput::start_back_end();
  lilliput::set_log_quiet(true);
  return Catch::Session().run(argc, argv);
}
