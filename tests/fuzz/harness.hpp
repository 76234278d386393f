// What the fuzz targets share. A parser may refuse its input with an InputError; any other
// exception, a sanitizer's report, a broken promise, or too much time or memory is a fault.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/amber/prmtop.hpp"
#include "io/amber/salt_water.hpp"

namespace lilliput::fuzz {

/// Each target defines this.
void parse(std::string_view input);

/// Ends the program unless what a parser promised holds.
void require(bool promise);

/// A file of this name that holds the input.
std::filesystem::path as_file(std::string_view input, const std::string& name);

/// A small system for masks and restraints to select from.
struct Sample {
  io::amber::SaltWater water = io::amber::build_salt_water(3, 1);
  io::amber::Labels labels = io::amber::parse_prmtop(water.prmtop, "prmtop", {}).labels;
};
const Sample& sample();

}  // namespace lilliput::fuzz
