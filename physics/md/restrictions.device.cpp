#include "physics/md/restrictions.hpp"

#include <algorithm>

#include "core/array.hpp"
#include "core/runtime.hpp"

namespace lilliput::md {

struct Restrictions::Tables {
  struct Link {
    int first, second;
    double length;
  };
  Array<Link> links;
  Array<int> starts;  ///< of each group's links, and their end
};

namespace {

/// Until nothing is left to do, each link takes its excess off the difference of its two atoms'
/// `vectors`, half from each. If those are not the positions, they are forces.
void relax(const Restrictions::Tables& tables, const Vector* positions, Vector* vectors,
           double tolerance) {
  const Restrictions::Tables::Link* const links = tables.links.data();
  const int* const starts = tables.starts.data();
  for_each(
      Exec(), "md::restrictions::relax", static_cast<Index>(tables.starts.size()) - 1,
      KOKKOS_LAMBDA(Index group) {
        constexpr int most_sweeps = 500;
        bool moving = true;
        for (int sweep = 0; moving && sweep < most_sweeps; ++sweep) {
          moving = false;
          for (int i = starts[group]; i < starts[group + 1]; ++i) {
            const Restrictions::Tables::Link link = links[i];
            const Vector bond = positions[link.first] - positions[link.second];
            const double excess =
                vectors == positions
                    ? 1 - link.length * quick_rsqrt(dot(bond, bond))
                    : dot(vectors[link.first] - vectors[link.second], bond) / dot(bond, bond);
            if (!(abs(excess) > tolerance)) continue;
            vectors[link.first] -= bond * (excess / 2);
            vectors[link.second] += bond * (excess / 2);
            moving = true;
          }
        }
      });
}

}  // namespace

Restrictions::Restrictions(const std::vector<Constraint>& constraints, int atom_count) {
  start_back_end();
  System joined;
  joined.masses.resize(atom_count);
  joined.constraints = constraints;
  const std::vector<int> group_of = molecule_of_each_atom(joined);
  std::vector<Tables::Link> links;
  links.reserve(constraints.size());
  for (const Constraint& each : constraints) {
    links.push_back({each.atoms[0], each.atoms[1], each.length});
  }
  std::stable_sort(links.begin(), links.end(), [&](const Tables::Link& a, const Tables::Link& b) {
    return group_of[a.first] < group_of[b.first];
  });
  std::vector<int> starts{0};
  for (std::size_t end = 1; end <= links.size(); ++end) {
    if (end == links.size() || group_of[links[end].first] != group_of[links[end - 1].first]) {
      starts.push_back(static_cast<int>(end));
    }
  }
  tables_ = std::make_shared<Tables>(Tables{upload(Exec(), "md::restrictions::links", links),
                                            upload(Exec(), "md::restrictions::starts", starts)});
}

void Restrictions::satisfy(Vectors& positions) const {
  relax(*tables_, positions.data(), positions.data(), 1e-8);
}

void Restrictions::project(const Vectors& positions, Vectors& forces) const {
  relax(*tables_, positions.data(), forces.data(), 1e-5);
}

}  // namespace lilliput::md
