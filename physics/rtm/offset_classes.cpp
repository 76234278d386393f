#include "physics/rtm/offset_classes.hpp"

#include <algorithm>
#include <cmath>

namespace lilliput::rtm {

std::vector<ReceiverGroup> group_by_offset(const ShotGeometry& shot,
                                           const std::vector<double>& edges) {
  const std::size_t classes = edges.empty() ? 0 : edges.size() - 1;
  std::vector<ReceiverGroup> groups(classes + 1);
  for (std::size_t number = 0; number < classes; ++number) groups[number].offset_class = number;
  for (std::size_t receiver = 0; receiver < shot.receivers.size(); ++receiver) {
    const Point& point = shot.receivers[receiver];
    const double offset =
        std::hypot(point[x_axis] - shot.source[x_axis], point[y_axis] - shot.source[y_axis]);
    std::size_t number = classes;
    if (classes > 0 && offset >= edges.front() && offset <= edges.back()) {
      number = std::upper_bound(edges.begin(), edges.end() - 1, offset) - edges.begin() - 1;
    }
    groups[number].receivers.push_back(receiver);
  }
  const auto empty = [](const ReceiverGroup& group) { return group.receivers.empty(); };
  groups.erase(std::remove_if(groups.begin(), groups.end(), empty), groups.end());
  return groups;
}

Gather select(const Gather& gather, const ReceiverGroup& group) {
  Gather part{{gather.geometry.source, {}}, gather.time, {}};
  part.samples.reserve(group.receivers.size() * gather.time.samples);
  for (const std::size_t receiver : group.receivers) {
    part.geometry.receivers.push_back(gather.geometry.receivers[receiver]);
    const float* trace = &gather.samples[receiver * gather.time.samples];
    part.samples.insert(part.samples.end(), trace, trace + gather.time.samples);
  }
  return part;
}

}  // namespace lilliput::rtm
