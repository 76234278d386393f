#include "io/amber/disang.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "core/error.hpp"
#include "io/amber/keywords.hpp"
#include "io/amber/text.hpp"
#include "physics/md/units.hpp"

namespace lilliput::io::amber {
namespace {

/// What one namelist inherits from those before it. Angles are still in degrees.
struct Inherited {
  md::Well well{};
  md::Well final_well{};
  bool varies = false;
  bool by_residue = false;
  long first_step = 0;
  long last_step = 0;
};

md::Well updated(const md::Well& well, const Namelist& rst, const std::string& suffix) {
  return {rst.real("r1" + suffix, well.r1),  rst.real("r2" + suffix, well.r2),
          rst.real("r3" + suffix, well.r3),  rst.real("r4" + suffix, well.r4),
          rst.real("rk2" + suffix, well.k2), rst.real("rk3" + suffix, well.k3)};
}

Inherited updated(const Inherited& before, const Namelist& rst) {
  return {updated(before.well, rst, ""),
          updated(before.final_well, rst, "a"),
          rst.integer("ifvari", before.varies ? 1 : 0) > 0,
          rst.flag("iresid", before.by_residue),
          rst.integer("nstep1", before.first_step, not_negative),
          rst.integer("nstep2", before.last_step, not_negative)};
}

md::Well in_library_units(const md::Well& well, bool is_angle, const Namelist& rst) {
  if (well.r1 > well.r2 || well.r2 > well.r3 || well.r3 > well.r4) {
    rst.refuse("r1",
               fmt::format("the well's edges {}, {}, {}, {} are out of order", well.r1, well.r2,
                           well.r3, well.r4),
               "make r1 <= r2 <= r3 <= r4; any not given are those of the restraint before");
  }
  const double unit = is_angle ? md::pi / 180 : 1;
  return {well.r1 * unit, well.r2 * unit, well.r3 * unit, well.r4 * unit, well.k2, well.k3};
}

/// The numbers up to the first 0.
std::vector<std::int64_t> numbers_of(const Namelist& rst, const std::string& key) {
  std::vector<std::int64_t> numbers = rst.integers(key);
  numbers.erase(std::find(numbers.begin(), numbers.end(), 0), numbers.end());
  return numbers;
}

class SiteReader {
 public:
  SiteReader(const Namelist& rst, bool by_residue, const Labels& labels)
      : rst_(rst), by_residue_(by_residue), labels_(labels) {}

  /// A negative entry of iat stands for the group of atoms in the igr of the same number.
  [[nodiscard]] std::vector<int> site(std::int64_t entry, std::size_t index) const {
    if (entry > 0) return {atom("iat", entry, rst_.texts("atnam"), index)};
    const std::string key = fmt::format("igr{}", index + 1);
    const std::vector<std::string> names = rst_.texts(fmt::format("grnam{}", index + 1));
    std::vector<int> atoms;
    for (const std::int64_t number : numbers_of(rst_, key)) {
      atoms.push_back(atom(key, number, names, atoms.size()));
    }
    if (atoms.empty()) {
      rst_.refuse("iat", fmt::format("iat({}) is negative, but {} lists no atoms", index + 1, key),
                  fmt::format("list the group's atoms in {}", key));
    }
    return atoms;
  }

 private:
  [[nodiscard]] int atom(const std::string& key, std::int64_t number,
                         const std::vector<std::string>& names, std::size_t index) const {
    const std::size_t count = by_residue_ ? labels_.residue_count() : labels_.atom_count();
    const auto chosen = static_cast<std::size_t>(number - 1);
    if (chosen >= count) {
      rst_.refuse(key, fmt::format("{} holds {}", key, number),
                  fmt::format("number {} from 1 to {}", by_residue_ ? "residues" : "atoms", count));
    }
    if (!by_residue_) return static_cast<int>(chosen);
    const std::string name = index < names.size() ? names[index] : "";
    const auto& starts = labels_.residue_starts;
    for (std::size_t atom = starts[chosen]; atom < starts[chosen + 1]; ++atom) {
      if (labels_.atom_names[atom] == name) return static_cast<int>(atom);
    }
    rst_.refuse(key, fmt::format("residue {} has no atom named {}", number, excerpt(name)),
                "with iresid = 1, name each atom in atnam or grnam as the prmtop does");
  }

  const Namelist& rst_;
  bool by_residue_;
  const Labels& labels_;
};

md::GeometricRestraint read_restraint(const Namelist& rst, const Inherited& given,
                                      const Labels& labels) {
  const std::vector<std::int64_t> entries = numbers_of(rst, "iat");
  if (entries.size() < 2 || entries.size() > 4) {
    rst.refuse("iat", fmt::format("iat with {} atoms is not supported", entries.size()),
               "give two for a distance, three for an angle or four for a torsion");
  }
  md::GeometricRestraint restraint;
  const SiteReader reader(rst, given.by_residue, labels);
  for (const std::int64_t entry : entries) {
    std::vector<int> site = reader.site(entry, restraint.sites.size());
    if (std::count(restraint.sites.begin(), restraint.sites.end(), site) != 0) {
      rst.refuse("iat", "iat names the same atom or group twice", "correct iat");
    }
    restraint.sites.push_back(std::move(site));
  }
  restraint.well = in_library_units(given.well, entries.size() > 2, rst);
  if (given.varies && given.last_step > 0) {
    restraint.final_well = in_library_units(given.final_well, entries.size() > 2, rst);
  }
  restraint.first_step = given.first_step;
  restraint.last_step = given.last_step;
  if (given.last_step != 0 && given.last_step < given.first_step) {
    rst.refuse("nstep2", "nstep2 comes before nstep1", "swap them");
  }
  return restraint;
}

}  // namespace

std::vector<md::GeometricRestraint> read_geometric_restraints(
    const std::vector<Namelist>& namelists, const Labels& labels) {
  std::vector<md::GeometricRestraint> restraints;
  Inherited given;
  for (const Namelist& rst : namelists) {
    if (rst.name != "rst") {
      throw InputError{rst.place, fmt::format("&{} is not a restraint", rst.name),
                       "keep only &rst namelists in a DISANG file"};
    }
    check_keywords(rst);
    if (numbers_of(rst, "iat").empty()) break;
    given = updated(given, rst);
    restraints.push_back(read_restraint(rst, given, labels));
  }
  return restraints;
}

}  // namespace lilliput::io::amber
