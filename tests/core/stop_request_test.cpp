#include "core/stop_request.hpp"

#include <catch2/catch.hpp>
#include <csignal>

namespace lilliput {
namespace {

TEST_CASE("A signal asks for a stop instead of ending the program", "[stop]") {
  listen_for_stop(std::nullopt);
  CHECK_FALSE(stop_requested(1e9));
  std::raise(GENERATE(SIGUSR1, SIGTERM, SIGINT));
  CHECK(stop_requested());
  request_stop(false);
}

TEST_CASE("A stop comes before the work that would pass the time allowed", "[stop]") {
  listen_for_stop(1e6);
  CHECK_FALSE(stop_requested(1000));
  CHECK(stop_requested(1e6));
  CHECK(stop_requested());
  listen_for_stop(std::nullopt);
  request_stop(false);
}

}  // namespace
}  // namespace lilliput
