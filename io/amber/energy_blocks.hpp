// The blocks of energies in mdout, mdinfo and mden, in Amber's columns.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "io/amber/labels.hpp"
#include "physics/md/report.hpp"
#include "physics/md/system.hpp"

namespace lilliput::io::amber {

/// Which of the optional lines a run's blocks have.
struct BlockLayout {
  bool charmm = false;
  bool cmap = false;
  bool position_restraints = false;
  bool geometric_restraints = false;
  bool volume = false;
  bool surface_tension = false;
};

/// The numbers in a block: md::Term's first, then these.
enum class Column {
  temperature = md::term_count,
  pressure,
  total,
  kinetic,
  potential,
  restraint,
  unrestrained,
  molecular_kinetic,
  virial,
  volume,
  surface_tension,
  density,
};

struct Row {
  std::array<double, static_cast<std::size_t>(Column::density) + 1> values{};

  double& operator[](Column column) { return values[static_cast<std::size_t>(column)]; }
  double operator[](Column column) const { return values[static_cast<std::size_t>(column)]; }
  double operator[](md::Term term) const { return values[static_cast<std::size_t>(term)]; }
};

Row row_of(const md::StepReport& report);

/// The running mean and spread of every column, by Welford's method.
class Averages {
 public:
  void add(const md::StepReport& report);
  /// Amber's two blocks, of averages and of fluctuations. Empty before the first sample.
  [[nodiscard]] std::string blocks(const BlockLayout& layout) const;

  [[nodiscard]] std::vector<double> save() const;
  void restore(const std::vector<double>& saved);

 private:
  long count_ = 0;
  long step_ = 0;
  double time_ = 0;
  Row means_;
  Row squared_deviations_;
};

std::string dynamics_block(long step, double time, const Row& row, const BlockLayout& layout,
                           const std::string& last_line = {});
std::string minimisation_block(const md::MinimisationReport& report, const BlockLayout& layout,
                               const Labels& labels);

std::string mden_heading();
std::string mden_record(const md::StepReport& report);

/// One line of a DUMPAVE file, in angstrom and degrees.
std::string restraint_record(long step, const std::vector<double>& values,
                             const std::vector<md::GeometricRestraint>& restraints);

}  // namespace lilliput::io::amber
