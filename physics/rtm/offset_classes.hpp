// Splits a gather by surface offset, for image gathers.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "physics/rtm/survey.hpp"

namespace lilliput::rtm {

/// Receivers that are propagated backwards together.
struct ReceiverGroup {
  std::optional<std::size_t> offset_class;  ///< none for those that only the full stack takes
  std::vector<std::size_t> receivers;
};

/// No group is empty. A class includes its lower edge, and the last one its upper edge too.
std::vector<ReceiverGroup> group_by_offset(const ShotGeometry& shot,
                                           const std::vector<double>& edges);

/// The group's part of a gather.
Gather select(const Gather& gather, const ReceiverGroup& group);

}  // namespace lilliput::rtm
