#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "app/commands.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "io/amber/run.hpp"

namespace lilliput::app {
namespace {

constexpr const char* summary = "Molecular dynamics from Amber's files, with the flags of pmemd";

void declare_files(CLI::App& parser, io::amber::Request& request) {
  const auto file = [&](const char* flag, std::string& name, const char* purpose) {
    parser.add_option(flag, name, purpose)->type_name("FILE")->capture_default_str()->take_last();
  };
  file("-i", request.mdin, "Control file");
  file("-p", request.prmtop, "Topology and force field");
  file("-c", request.inpcrd, "Starting coordinates, box and velocities");
  file("--ref", request.refc, "Reference coordinates, for ntr=1");
  file("-o", request.mdout, "Energies; 'stdout' prints them");
  file("-r", request.restrt, "Restart");
  file("-x", request.mdcrd, "Coordinates, every ntwx steps");
  file("-v", request.mdvel, "Velocities, every ntwv steps");
  file("--frc", request.mdfrc, "Forces, every ntwf steps");
  file("-e", request.mden, "Energy records, every ntwe steps");
  file("--inf", request.mdinfo, "Latest energies and time left");
  file("-l", request.logfile, "Table of where the time went");
  CLI::Option* overwrite = parser.add_flag("-O", request.overwrite, "Overwrite the outputs");
  parser.add_flag("-A", request.append, "Append to the outputs")->excludes(overwrite);
  parser.add_flag("--AllowSmallBox", "Accepted; any box twice as wide as the cutoff is safe");
}

template <class Value>
void declare_choice(CLI::App& parser, const char* flag, Value& value,
                    const std::map<std::string, Value>& choices, const char* purpose) {
  const auto choose = [&value, choices](const std::string& name) { value = choices.at(name); };
  parser.add_option_function<std::string>(flag, choose, purpose)->check(CLI::IsMember(choices));
}

/// Amber's long flags have one dash, and CLI11 would read `-ref` as `-r ef`.
std::vector<std::string> for_cli11(std::vector<std::string> arguments, const CLI::App& parser) {
  for (std::string& word : arguments) {
    if (word.size() <= 2 || word[0] != '-' || word[1] == '-') continue;
    if (parser.get_option_no_throw("-" + word) == nullptr) {
      throw InputError("command line", "the flag " + word + " is not supported",
                       "see lilliput md --help");
    }
    word.insert(0, "-");
  }
  std::reverse(arguments.begin(), arguments.end());
  return arguments;
}

void run_md(const std::vector<std::string>& arguments) {
  io::amber::Request request;
  CLI::App parser(summary, "lilliput md");
  parser.footer(
      "As in Amber, -ref, -frc, -inf and -AllowSmallBox take one dash too.\n\nExample:\n"
      "  lilliput md -O -i md.in -p system.prmtop -c heated.rst7 -o md.out -r md.rst7 -x md.nc");
  declare_files(parser, request);
  declare_choice(parser, "--precision", request.precision,
                 {{"mixed", md::Precision::mixed}, {"double", md::Precision::full}},
                 "Mixed by default; double is a slow reference");
  declare_choice(parser, "--direct-space", request.direct_space,
                 {{"polynomial", md::DirectSpace::polynomial}, {"table", md::DirectSpace::table}},
                 "How Coulomb pair forces are computed; by default, the faster way");
  const CLI::Option* dry_run =
      parser.add_flag("--dry-run", "Check the inputs, print the plan and write nothing");
  try {
    parser.parse(for_cli11(arguments, parser));
  } catch (const CLI::CallForHelp&) {
    log_line(parser.help());
    return;
  }
  *dry_run ? io::amber::plan_job(request) : io::amber::run_job(request);
}

}  // namespace

void add_md(CLI::App& program) {
  CLI::App* command = program.add_subcommand("md", summary)->prefix_command();
  command->set_help_flag();
  command->callback([command] { run_md(command->remaining()); });
}

}  // namespace lilliput::app
