// Libraries throw these; only `main` prints them and picks the exit status.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace lilliput {

/// Reads "PLACE: error: CAUSE", then "  fix: REMEDY" on a line of its own.
class Error : public std::runtime_error {
 public:
  /// `place` is a file and a position in it, such as "job.toml:24:6" or "prmtop, %FLAG MASS".
  Error(std::string place, std::string cause, std::string remedy)
      : std::runtime_error(place + ": error: " + cause + "\n  fix: " + remedy),
        place_(std::move(place)),
        cause_(std::move(cause)),
        remedy_(std::move(remedy)) {}

  const std::string& place() const { return place_; }
  const std::string& cause() const { return cause_; }
  const std::string& remedy() const { return remedy_; }

 private:
  std::string place_, cause_, remedy_;
};

/// Bad input, found before any output was overwritten: exit status 2.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A failure during the run: exit status 1.
class RunError : public Error {
 public:
  using Error::Error;
};

}  // namespace lilliput
