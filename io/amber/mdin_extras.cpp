#include "io/amber/mdin_extras.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/amber/keywords.hpp"
#include "io/amber/text.hpp"
#include "io/files/names.hpp"

namespace lilliput::io::amber {
namespace {

using Quantity = md::Ramp::Quantity;

bool is_supported_keyword(std::string_view word) {
  const auto& table = known_keywords();
  return std::any_of(table.begin(), table.end(), [word](const Keywords& group) {
    return group.support == Support::supported && is_listed(word, group.names);
  });
}

md::Ramp read_ramp(const Namelist& line, Quantity quantity) {
  md::Ramp ramp;
  ramp.quantity = quantity;
  ramp.first_step = line.integer("istep1", 0, not_negative);
  ramp.last_step = line.integer("istep2", 0, not_negative);
  if (ramp.last_step != 0 && ramp.last_step < ramp.first_step) {
    line.refuse("istep2", "istep2 comes before istep1", "swap them");
  }
  ramp.increment = line.integer("iinc", 0, not_negative);
  ramp.geometric = line.flag("imult");
  const Range range =
      ramp.geometric || quantity == Quantity::coupling_time ? positive : not_negative;
  if (range.above && (!line.has("value1") || (ramp.last_step != 0 && !line.has("value2")))) {
    line.refuse("type", "this &wt line lacks a value", "give value1 and value2");
  }
  ramp.first_value = line.real("value1", 0, range);
  ramp.last_value = line.real("value2", 0, ramp.last_step == 0 ? Range{} : range);
  return ramp;
}

void read_weight_change(const Namelist& line, const std::string& type, Mdin& mdin) {
  if (mdin.minimise && (type == "REST" || type == "DUMPFREQ")) {
    line.refuse("type", fmt::format("&wt type = '{}' is not supported in a minimisation", type),
                "remove this line");
  }
  if (type == "DUMPFREQ") {
    mdin.dynamics.output.restraints = line.integer("istep1", 0, not_negative);
  } else if (type == "TEMP0") {
    mdin.dynamics.ramps.push_back(read_ramp(line, Quantity::target_temperature));
  } else if (type == "TAUTP") {
    mdin.dynamics.ramps.push_back(read_ramp(line, Quantity::coupling_time));
  } else if (type == "REST") {
    mdin.dynamics.ramps.push_back(read_ramp(line, Quantity::restraint_weight));
  } else {
    line.refuse("type", fmt::format("&wt type = {} is not supported", excerpt(type)),
                "keep to the types TEMP0, TAUTP, REST, DUMPFREQ and END");
  }
}

void warn_unused(const std::string& place, std::string_view what, Mdin& mdin) {
  mdin.warnings.push_back(fmt::format("{}: as in Amber, {}", place, what));
}

void read_further_namelists(const NamelistFile& parsed, bool enabled, Mdin& mdin) {
  bool ended = false;
  for (const Namelist& each : parsed.namelists) {
    if (each.name != "wt" && each.name != "rst") continue;
    const std::string type = upper_case(each.text("type"));
    if (type == "END") {
      ended = true;
    } else if (!enabled) {
      warn_unused(each.place, fmt::format("&{} is not used without nmropt = 1", each.name), mdin);
    } else if (each.name == "rst") {
      mdin.geometric_restraints.in_mdin.push_back(each);
    } else if (ended) {
      warn_unused(each.place, "&wt is not used after type = 'END'", mdin);
    } else {
      read_weight_change(each, type, mdin);
    }
  }
}

/// Takes a line such as "DISANG=distances.rst"; false if it is of another kind.
bool read_redirection(const LooseLine& line, bool enabled, Mdin& mdin) {
  const std::size_t equals = line.text.find('=');
  if (equals == std::string::npos) return false;
  const std::string key = lower_case(trim(std::string_view(line.text).substr(0, equals)));
  const std::string file(trim(std::string_view(line.text).substr(equals + 1)));
  if (is_supported_keyword(key)) {
    throw InputError{line.place, fmt::format("{} stands outside its namelist", key),
                     "move it before the / that ends the namelist, or start the line with !"};
  }
  if (is_listed(key, "listin listout")) return true;  // listings, which change no result
  if (!is_listed(key, "disang dumpave noesy shifts pcshift dipole csa")) return false;
  if (!enabled) {
    warn_unused(line.place, upper_case(key) + " is not used without nmropt = 1", mdin);
  } else if (file.empty() || !is_listed(key, "disang dumpave")) {
    throw InputError{line.place, fmt::format("{} is not supported", excerpt(line.text)),
                     "keep to DISANG=file and DUMPAVE=file"};
  } else {
    (key == "disang" ? mdin.geometric_restraints.file : mdin.geometric_restraints.value_file) =
        file;
  }
  return true;
}

}  // namespace

void read_extras(const NamelistFile& parsed, Mdin& mdin) {
  const bool enabled = mdin.cntrl.flag("nmropt");
  read_further_namelists(parsed, enabled, mdin);
  for (const LooseLine& line : parsed.trailing) {
    if (line.text.empty() || line.text[0] == '#' || line.text[0] == '!') continue;
    if (!read_redirection(line, enabled, mdin)) mdin.position_restraints.groups.push_back(line);
  }
  if (mdin.geometric_restraints.value_file.empty()) mdin.dynamics.output.restraints = 0;
}

}  // namespace lilliput::io::amber
