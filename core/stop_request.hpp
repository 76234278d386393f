// Requests to stop in good order: SIGUSR1, SIGTERM, SIGINT, and the end of the time allowed.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>

namespace lilliput {

/// A job throws this after it has saved its checkpoint: exit status 3.
class Stopped : public std::runtime_error {
 public:
  /// `progress` is such as "after shot 12 of 40".
  explicit Stopped(const std::string& progress);
};

/// From now on the signals ask for a stop, as does the approach of `max_seconds` since the program
/// started. A second SIGINT ends the program at once.
void listen_for_stop(std::optional<double> max_seconds);

/// Whether this rank should stop now, given that the next chance to ask comes `seconds_to_next`
/// later. Cheap enough for every step. Ranks that work in step must pool their answers.
bool stop_requested(double seconds_to_next = 0);

/// Asks for a stop from inside the program, or takes the request back.
void request_stop(bool requested = true);

}  // namespace lilliput
