#include "physics/md/pairs/model.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <numeric>

#include "physics/md/spline_table.hpp"

namespace lilliput::md {
namespace {

using Function = std::function<double(double)>;

/// The integral of u^power exp(-x u^2) from 0 to 1, as a series of positive terms.
double gaussian_moment(int power, double x) {
  double term = 1.0 / (power + 1);
  double sum = term;
  for (int k = 1; term > 1e-17 * sum; ++k) {
    term *= 2 * x / (power + 1 + 2 * k);
    sum += term;
  }
  return std::exp(-x) * sum;
}

/// In t = (r2 - centre) / half, by interpolation at Chebyshev's nodes.
template <int Terms>
std::array<double, Terms> fit_polynomial(const Function& f, double centre, double half) {
  constexpr int n = Terms;
  using Polynomial = std::array<double, n>;
  Polynomial sum{};
  Polynomial previous{0, 1};  // T(-1) = T(1)
  Polynomial current{1};
  for (int degree = 0; degree < n; ++degree) {
    double weight = 0;
    for (int node = 0; node < n; ++node) {
      const double angle = pi * (node + 0.5) / n;
      weight += f(centre + half * std::cos(angle)) * std::cos(degree * angle);
    }
    Polynomial next{};
    for (int power = 0; power < n; ++power) {
      sum[power] += (degree == 0 ? 1.0 : 2.0) / n * weight * current[power];
      next[power] = (power > 0 ? 2 * current[power - 1] : 0) - previous[power];
    }
    previous = current;
    current = next;
  }
  return sum;
}

template <class Table>
void fit_short_table(Table& table, const Function& f, float start) {
  for (int i = 0; i < Table::intervals; ++i) {
    const int interval = (bit_cast<int>(start) >> Table::shift) + i;
    const double low = bit_cast<float>(interval << Table::shift);
    const double half = (bit_cast<float>((interval + 1) << Table::shift) - low) / 2;
    const auto fit = fit_polynomial<Table::terms>(f, low + half, half);
    for (int power = 0; power < Table::terms; ++power) {
      table.coefficients[power][interval % Table::intervals] =
          static_cast<float>(fit[power] / std::pow(half, power));
    }
  }
}

ShortTables fit_short_tables(const Function& f, float start) {
  ShortTables tables{};
  fit_short_table(tables.for_16_lanes, f, start);
  fit_short_table(tables.for_8_lanes, f, start);
  return tables;
}

/// The least power of two that is no less.
float octave_above(double r2) { return std::ldexp(1.0F, std::ilogb(r2 * (1 - 1e-12)) + 1); }

std::vector<Row<float>> fit_tables(const Function& screened, const Function& smooth,
                                   double cutoff2) {
  const float end = octave_above(cutoff2);
  std::vector<Row<float>> table;
  for (const Function& f : {screened, Function([&](double r2) { return -smooth(r2); })}) {
    auto cubics = fit_spline_table(f, table_start, end);
    // All pairs beyond the cutoff then read one entry.
    cubics.resize(interval_of<int>(std::nextafter(static_cast<float>(cutoff2), 0.0F)) + 1);
    for (const auto& c : cubics) table.push_back({c[0], c[1], c[2], c[3]});
  }
  return table;
}

Screening choose_screening(const ForceSettings& settings) {
  if (settings.precision == Precision::full) return Screening::exact;
  if (settings.direct_space == DirectSpace::polynomial) return Screening::polynomial;
  // With a longer cutoff, eight octaves would not reach down to 1 A.
  const bool short_table = settings.direct_space == DirectSpace::automatic && settings.cutoff <= 16;
  return short_table ? Screening::short_table : Screening::table;
}

template <class Real>
void set_screening(PairTables<Real>& tables, const ForceSettings& settings, double beta) {
  PairModel<Real>& model = tables.model;
  const double cutoff2 = settings.cutoff * settings.cutoff;
  model.screening = choose_screening(settings);
  model.cutoff2 = Real(cutoff2);
  model.beta = Real(beta);
  model.to_polynomial = Real(2 / cutoff2);
  const Function force = [=](double r2) { return smooth_force(beta, r2); };
  const Function energy = [=](double r2) { return smooth_energy(beta, r2); };
  const double half = 1.0 / model.to_polynomial;
  const auto force_fit = fit_polynomial<screening_terms>(force, half, half);
  const auto energy_fit = fit_polynomial<screening_terms>(energy, half, half);
  std::copy(force_fit.begin(), force_fit.end(), model.smooth_force);
  std::copy(energy_fit.begin(), energy_fit.end(), model.smooth_energy);
  if (model.screening == Screening::polynomial || model.screening == Screening::exact) return;

  const Function screened = [=](double r2) { return std::erfc(beta * sqrt(r2)) / sqrt(r2); };
  const Function screened_force = [&](double r2) {
    return (screened(r2) + 2 * beta / sqrt(pi) * std::exp(-beta * beta * r2)) / r2;
  };
  tables.force_table = fit_tables(screened_force, force, cutoff2);
  tables.energy_table = fit_tables(screened, energy, cutoff2);
  model.table_size = static_cast<int>(tables.force_table.size() / 2);
  model.short_start = octave_above(cutoff2) / 256;
  tables.short_tables = {fit_short_tables(screened_force, model.short_start),
                         fit_short_tables(screened, model.short_start)};
}

/// Steinbach and Brooks, J. Comput. Chem. 15, 667 (1994).
template <class Real>
void set_switch(PairModel<Real>& model, const ForceSettings& settings) {
  model.switch_start2 = std::numeric_limits<Real>::max();
  if (!settings.switch_start) return;
  const double on3 = std::pow(*settings.switch_start, 3);
  const double off3 = std::pow(settings.cutoff, 3);
  model.switch_start2 = Real(std::pow(*settings.switch_start, 2));
  model.inverse_cutoff3 = Real(1 / off3);
  model.switch12 = Real(off3 * off3 / (off3 * off3 - on3 * on3));
  model.switch6 = Real(off3 / (off3 - on3));
  model.shift12 = Real(1 / (on3 * on3 * off3 * off3));
  model.shift6 = Real(1 / (on3 * off3));
}

/// The merged type of each of the table's, and one of the table's for each merged type but 0.
std::pair<std::vector<int>, std::vector<int>> merge_types(const System& system) {
  const LennardJonesTable& table = system.lennard_jones;
  const int count = table.type_count;
  std::vector<int> atoms(count);
  for (const int type : system.types) ++atoms[type];
  std::vector<int> by_use(count);
  std::iota(by_use.begin(), by_use.end(), 0);
  std::stable_sort(by_use.begin(), by_use.end(), [&](int a, int b) { return atoms[a] > atoms[b]; });
  std::map<std::vector<double>, int> known;
  std::vector<int> merged(count);
  std::vector<int> examples{0};
  for (const int type : by_use) {
    std::vector<double> row;
    for (const std::vector<double>* part : {&table.a, &table.b, &table.c}) {
      if (!part->empty())
        std::copy_n(&(*part)[Index{type} * count], count, std::back_inserter(row));
    }
    if (std::all_of(row.begin(), row.end(), [](double value) { return value == 0; })) continue;
    const auto [found, is_new] = known.emplace(row, static_cast<int>(examples.size()));
    if (is_new) examples.push_back(type);
    merged[type] = found->second;
  }
  return {merged, examples};
}

template <class Real>
void set_types(PairTables<Real>& tables, const System& system) {
  const LennardJonesTable& table = system.lennard_jones;
  const auto merging = merge_types(system);
  const std::vector<int>& examples = merging.second;
  for (const int type : system.types) tables.types.push_back(merging.first[type]);
  tables.types.push_back(0);

  const int count = tables.model.type_count = static_cast<int>(examples.size());
  const int stride = tables.model.type_stride = round_up(count, 32);
  const auto square = [&](const std::vector<double>& values, double factor) {
    std::vector<Real> result(Index{count} * stride);
    for (int i = 1; i < count && !values.empty(); ++i) {
      for (int j = 1; j < count; ++j) {
        result[i * stride + j] =
            Real(factor * values[examples[i] * table.type_count + examples[j]]);
      }
    }
    return result;
  };
  tables.coefficients = {square(table.a, 12), square(table.b, 6), square(table.c, 4)};
}

}  // namespace

double smooth_energy(double beta, double r2) {
  return 2 * beta / sqrt(pi) * gaussian_moment(0, beta * beta * r2);
}

double smooth_force(double beta, double r2) {
  return 4 * beta * beta * beta / sqrt(pi) * gaussian_moment(2, beta * beta * r2);
}

template <class Real>
PairTables<Real>::PairTables(const System& system, const ForceSettings& settings, double beta) {
  set_screening(*this, settings, beta);
  set_switch(model, settings);
  set_types(*this, system);
  model.plain = system.lennard_jones.c.empty() && !settings.switch_start;
}

template struct PairTables<float>;
template struct PairTables<double>;

double dispersion_tail(const System& system, double cutoff) {
  const LennardJonesTable& table = system.lennard_jones;
  std::vector<double> counts(table.type_count);
  for (const int type : system.types) ++counts[type];
  double sum = 0;
  for (int i = 0; i < table.type_count; ++i) {
    for (int j = 0; j < table.type_count; ++j) {
      sum += counts[i] * counts[j] * table.b[i * table.type_count + j];
    }
  }
  return -2 * pi / (3 * std::pow(cutoff, 3)) * sum;
}

}  // namespace lilliput::md
