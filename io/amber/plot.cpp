#include "io/amber/plot.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "io/amber/mdout_reader.hpp"
#include "io/files/input_file.hpp"
#include "io/pictures/picture.hpp"

namespace lilliput::io::amber {
namespace {

struct Run {
  std::string name;
  std::vector<EnergyBlock> blocks;
};

struct Quantity {
  const char* key;
  const char* against;
  const char* title;
  const char* unit;
  bool logarithmic = false;
};

constexpr Quantity quantities[] = {
    {"ENERGY", "NSTEP", "Energy while minimising", "kcal/mol"},
    {"RMS", "NSTEP", "RMS gradient", "log10 of kcal/mol/Å", true},
    {"Etot", "TIME(PS)", "Total energy", "kcal/mol"},
    {"EPtot", "TIME(PS)", "Potential energy", "kcal/mol"},
    {"TEMP(K)", "TIME(PS)", "Temperature", "K"},
    {"Density", "TIME(PS)", "Density", "g/mL"},
};

Curve curve_of(const Run& run, const Quantity& quantity) {
  Curve curve;
  for (const EnergyBlock& block : run.blocks) {
    const auto x = block.find(quantity.against);
    const auto y = block.find(quantity.key);
    if (x == block.end() || y == block.end()) continue;
    curve.x.push_back(x->second);
    curve.y.push_back(quantity.logarithmic ? std::log10(y->second) : y->second);
  }
  if (curve.x.size() == 1) curve.dot_radius = 3;
  return curve;
}

Run read_run(const std::filesystem::path& mdout, const std::filesystem::path& png) {
  if (same_file(mdout, png)) {
    throw InputError(png.string(), "the picture would replace this mdout", "name another file");
  }
  Run run{mdout.filename().string(), parse_mdout(read_file(mdout))};
  if (run.blocks.empty()) {
    throw InputError(mdout.string(), "there are no energies in this file",
                     "give the mdout of a run that has printed a step");
  }
  return run;
}

}  // namespace

bool is_mdout(const std::filesystem::path& path) {
  std::string start(256, ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), 256);
  return start.find("          Amber") != std::string::npos;
}

void plot_mdout(const std::vector<std::filesystem::path>& mdouts,
                const std::filesystem::path& png) {
  std::vector<Run> runs;
  runs.reserve(mdouts.size());
  for (const auto& mdout : mdouts) runs.push_back(read_run(mdout, png));

  std::vector<Panel> panels;
  for (const Quantity& quantity : quantities) {
    const bool by_cycle = quantity.against == std::string("NSTEP");
    LineChart chart{quantity.title, by_cycle ? "cycle" : "time (ps)", quantity.unit, {}};
    for (const Run& run : runs) {
      Curve curve = curve_of(run, quantity);
      if (runs.size() > 1) curve.label = run.name;
      if (!curve.x.empty()) chart.curves.push_back(std::move(curve));
    }
    if (!chart.curves.empty()) panels.emplace_back(std::move(chart));
  }
  write_png(png, panels, panels.size() % 2 == 0 ? 2 : 1);
}

}  // namespace lilliput::io::amber
