#include "io/segy/layout.hpp"
#include "io/segy/summary.hpp"
#include "tests/fuzz/harness.hpp"

/// The summary reads every header and sample.
void lilliput::fuzz::parse(std::string_view input) {
  for (const char* name : {"shots.sgy", "shots.su"}) {
    const std::filesystem::path path = as_file(input, name);
    const auto layout = io::segy::layout_if_any(path);
    if (!layout) continue;
    require(layout->first_trace + layout->traces * layout->trace_bytes() <= input.size());
    io::segy::summarise(path, true);
  }
}
