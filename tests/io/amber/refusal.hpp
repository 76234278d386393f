#pragma once

#include <string>

#include "core/error.hpp"

namespace lilliput::test {

/// The message of the InputError that `attempt` throws.
template <class Attempt>
std::string refusal(Attempt attempt) {
  try {
    attempt();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

}  // namespace lilliput::test
