#include <fmt/format.h>

#include <cmath>

#include "io/bench/scaling.hpp"
#include "io/report/json.hpp"

namespace lilliput::io {
namespace {

constexpr double least_efficiency = 0.7;

std::string title_of(const ScalingSeries& series) {
  return fmt::format("{} scaling over {}", series.is_weak ? "weak" : "strong", series.workers);
}

/// Work done in a second, relative to one worker; the first run is taken to scale perfectly.
double speed_up(const ScalingSeries& series, const ScalingRun& run) {
  const ScalingRun& first = series.runs.front();
  return first.seconds / run.seconds * (series.is_weak ? run.workers : first.workers);
}

struct Section {
  std::string table;
  toml::table json;
  LineChart chart;
};

Section measured(const ScalingSeries& series) {
  Section section{fmt::format("{}\n{:>9}{:>10}{:>10}{:>12}", title_of(series), series.workers,
                              "seconds", "speed-up", "efficiency"),
                  toml::table{{"workers", series.workers}, {"weak", series.is_weak}},
                  {title_of(series), series.workers, "speed-up", {}}};
  Curve ideal{"ideal", {}, {}};
  Curve dots{"measured", {}, {}, 5};
  toml::array runs;
  for (const ScalingRun& run : series.runs) {
    const double gain = speed_up(series, run);
    section.table += fmt::format("\n{:>9}{:>10.2f}{:>10.2f}{:>11.0f}%", run.workers, run.seconds,
                                 gain, 100 * gain / run.workers);
    runs.push_back(
        toml::table{{"workers", run.workers}, {"seconds", run.seconds}, {"speed_up", gain}});
    dots.x.push_back(run.workers);
    dots.y.push_back(gain);
  }
  ideal.x = ideal.y = dots.x;
  section.chart.curves = {ideal, dots};
  section.json.insert("runs", runs);
  return section;
}

void add_prediction(const ScalingSeries& series, Section& section) {
  const Amdahl law = Amdahl::fit(series.runs);
  section.table +=
      fmt::format("\n  Amdahl: {:.1f}% cannot be split, which predicts", 100 * law.serial);
  toml::array predictions;
  for (int workers = 2; workers <= 4 * series.runs.back().workers; workers *= 2) {
    section.table += fmt::format(" {:.2f} on {},", law.speed_up(workers), workers);
    predictions.push_back(toml::table{{"workers", workers}, {"speed_up", law.speed_up(workers)}});
  }
  section.json.insert("serial_share", law.serial);
  section.json.insert("predicted", predictions);
  if (law.serial > 0) {
    const double most = law.most_workers(least_efficiency);
    section.table +=
        fmt::format(" and at most {:.1f}.\n  Efficiency falls under {:.0f}% beyond {:.0f}.",
                    law.ceiling(), 100 * least_efficiency, most);
    section.json.insert("ceiling", law.ceiling());
    section.json.insert("most_efficient_workers", most);
  } else {
    section.table += " and no ceiling.";
  }
  Curve curve{"Amdahl", {}, {}};
  for (int workers = 1; workers <= series.runs.back().workers; ++workers) {
    curve.x.push_back(workers);
    curve.y.push_back(law.speed_up(workers));
  }
  section.chart.curves.push_back(curve);
}

}  // namespace

BenchReport scaling_report(const std::vector<ScalingSeries>& all) {
  BenchReport report{"scaling", {}, {}, {}};
  toml::array sections;
  for (const ScalingSeries& series : all) {
    Section section = measured(series);
    if (!series.is_weak) add_prediction(series, section);
    report.table += (report.table.empty() ? "" : "\n\n") + section.table;
    sections.push_back(section.json);
    report.picture.emplace_back(section.chart);
  }
  report.json = as_json(toml::table{{"series", sections}});
  return report;
}

}  // namespace lilliput::io
