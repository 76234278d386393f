#include "io/amber/mask.hpp"

#include "tests/fuzz/harness.hpp"

void lilliput::fuzz::parse(std::string_view input) {
  const auto select = [](std::string_view mask) {
    std::vector<std::string> warnings;
    return io::amber::select_atoms(mask, "mdin:1", sample().labels, sample().water.state.positions,
                                   warnings);
  };
  std::vector<bool> selected = select(input);
  require(selected.size() == sample().labels.atom_count());
  selected.flip();
  require(select("!(" + std::string(input) + ")") == selected);
}
