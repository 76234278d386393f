#include "io/amber/mdin.hpp"

#include "io/amber/disang.hpp"
#include "io/amber/groups.hpp"
#include "tests/fuzz/harness.hpp"

void lilliput::fuzz::parse(std::string_view input) {
  const io::amber::Labels& labels = sample().labels;
  const io::amber::Mdin mdin = io::amber::parse_mdin(input, "mdin");
  require(mdin.forces().cutoff > 0);
  io::amber::read_geometric_restraints(mdin.geometric_restraints.in_mdin, labels);
  require(io::amber::group_weights(mdin.position_restraints.groups, labels).size() ==
          labels.atom_count());
}
