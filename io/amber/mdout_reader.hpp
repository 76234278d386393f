// The energies in an mdout from Lilliput, sander or pmemd.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lilliput::io::amber {

/// The numbers of one block under the names that it prints, such as "EPtot" or "1-4 EEL". One that
/// overflowed its column is NaN.
using EnergyBlock = std::map<std::string, double, std::less<>>;

/// The blocks of dynamics or minimisation, without averages, fluctuations and FINAL RESULTS.
std::vector<EnergyBlock> parse_mdout(std::string_view text);

}  // namespace lilliput::io::amber
