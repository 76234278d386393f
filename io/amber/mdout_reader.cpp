#include "io/amber/mdout_reader.hpp"

#include <algorithm>
#include <limits>

#include "io/amber/text.hpp"

namespace lilliput::io::amber {
namespace {

double number(std::string_view field) {
  return parse_real(field).value_or(std::numeric_limits<double>::quiet_NaN());
}

bool contains(std::string_view line, std::string_view text) {
  return line.find(text) != std::string_view::npos;
}

void add_pairs(std::string_view line, EnergyBlock& block) {
  for (std::size_t equals = 0; (equals = line.find('=')) != std::string_view::npos;) {
    const std::string name(trim(line.substr(0, equals)));
    line = trim(line.substr(equals + 1));
    const std::size_t end = std::min(line.find(' '), line.size());
    block[name] = number(line.substr(0, end));
    line.remove_prefix(end);
  }
}

/// Reads on to the first line without an equals sign.
void add_lines_of_pairs(Lines& lines, EnergyBlock& block) {
  for (auto line = lines.next(); contains(line, "="); line = lines.next()) add_pairs(line, block);
}

EnergyBlock minimisation_block(std::string_view heading, Lines& lines) {
  const auto names = words(heading);
  const auto values = words(lines.next());
  EnergyBlock block;
  constexpr std::size_t numbers = 4;  // NSTEP, ENERGY, RMS and GMAX
  for (std::size_t i = 0; i < std::min({numbers, names.size(), values.size()}); ++i) {
    block[std::string(names[i])] = number(values[i]);
  }
  lines.next();
  add_lines_of_pairs(lines, block);
  return block;
}

}  // namespace

std::vector<EnergyBlock> parse_mdout(std::string_view text) {
  std::vector<EnergyBlock> blocks;
  bool is_summary = false;
  for (Lines lines(text); !lines.done();) {
    const std::string_view line = trim(lines.next());
    is_summary |= contains(line, "A V E R A G E S") || contains(line, "F L U C T U A T I O N S") ||
                  contains(line, "FINAL RESULTS");
    EnergyBlock block;
    if (starts_with(line, "NSTEP =")) {
      add_pairs(line, block);
      add_lines_of_pairs(lines, block);
    } else if (starts_with(line, "NSTEP") && contains(line, "GMAX")) {
      block = minimisation_block(line, lines);
    } else {
      continue;
    }
    if (!is_summary) blocks.push_back(std::move(block));
    is_summary = false;
  }
  return blocks;
}

}  // namespace lilliput::io::amber
