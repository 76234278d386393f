#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "app/batch_options.hpp"
#include "app/commands.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "io/amber/groupfile.hpp"
#include "io/amber/output_checks.hpp"
#include "io/amber/run.hpp"

namespace lilliput::app {
namespace {

using io::amber::Request;

constexpr const char* summary = "Molecular dynamics from Amber's files, with the flags of pmemd";

struct FileFlag {
  const char* flag;
  std::string Request::*name;
  bool is_output;
  const char* purpose;
};

constexpr FileFlag file_flags[] = {
    {"-i", &Request::mdin, false, "Control file"},
    {"-p", &Request::prmtop, false, "Topology and force field"},
    {"-c", &Request::inpcrd, false, "Starting coordinates, box and velocities"},
    {"--ref", &Request::refc, false, "Reference coordinates, for ntr=1"},
    {"-o", &Request::mdout, true, "Energies; 'stdout' prints them"},
    {"-r", &Request::restrt, true, "Restart"},
    {"-x", &Request::mdcrd, true, "Coordinates, every ntwx steps"},
    {"-v", &Request::mdvel, true, "Velocities, every ntwv steps"},
    {"--frc", &Request::mdfrc, true, "Forces, every ntwf steps"},
    {"-e", &Request::mden, true, "Energy records, every ntwe steps"},
    {"--inf", &Request::mdinfo, true, "Latest energies and time left"},
    {"-l", &Request::logfile, true, "Table of where the time went"},
};

struct Exchange {
  int kind = 0;
  std::string log = "rem.log";
};

template <class Value>
void declare_choice(CLI::App& parser, const char* flag, Value& value,
                    const std::map<std::string, Value>& choices, const char* purpose) {
  const auto choose = [&value, choices](const std::string& name) { value = choices.at(name); };
  parser.add_option_function<std::string>(flag, choose, purpose)->check(CLI::IsMember(choices));
}

/// The flags that a line of a groupfile may have too.
void declare_job(CLI::App& parser, Request& request, Exchange& exchange) {
  for (const FileFlag& file : file_flags) {
    parser.add_option(file.flag, request.*file.name, file.purpose)
        ->type_name("FILE")
        ->capture_default_str()
        ->take_last();
  }
  parser.add_flag("-O", request.overwrite, "Overwrite the outputs");
  parser.add_flag("-A", request.append, "Append to the outputs")->excludes("-O");
  parser.add_flag("--AllowSmallBox", "Accepted; any box twice as wide as the cutoff is safe");
  parser.add_option("--rem", exchange.kind, "1: exchange temperatures among the groupfile's jobs")
      ->check(CLI::IsMember({0, 1}));
  parser.add_option("--remlog", exchange.log, "Record of the exchanges")
      ->type_name("FILE")
      ->capture_default_str();
  declare_choice(parser, "--precision", request.precision,
                 {{"mixed", md::Precision::mixed}, {"double", md::Precision::full}},
                 "Mixed by default; double is a slow reference");
  declare_choice(parser, "--direct-space", request.direct_space,
                 {{"polynomial", md::DirectSpace::polynomial}, {"table", md::DirectSpace::table}},
                 "How Coulomb pair forces are computed; by default, the faster way");
}

void parse(CLI::App& parser, std::vector<std::string> arguments, const std::string& place) {
  const std::string remedy = "see lilliput md --help";
  // Amber's long flags have one dash, and CLI11 would read `-ref` as `-r ef`.
  for (std::string& word : arguments) {
    if (word.size() <= 2 || word[0] != '-' || word[1] == '-') continue;
    if (parser.get_option_no_throw("-" + word) == nullptr) {
      throw InputError(place, "the flag " + word + " is not supported", remedy);
    }
    word.insert(0, "-");
  }
  std::reverse(arguments.begin(), arguments.end());
  try {
    parser.parse(arguments);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) throw;
    throw InputError(place, error.what(), remedy);
  }
}

/// Each starts as the command line does, with its number after the names of its outputs.
std::vector<Request> requests_of(const std::vector<io::amber::GroupLine>& lines,
                                 const Request& common, Exchange& exchange) {
  std::vector<Request> requests(lines.size(), common);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (const FileFlag& file : file_flags) {
      std::string& name = requests[i].*file.name;
      if (file.is_output && !name.empty() && !io::amber::is_discarded(name))
        name += fmt::format(".{:03}", i);
    }
    CLI::App parser;
    parser.set_help_flag();
    declare_job(parser, requests[i], exchange);
    parse(parser, lines[i].arguments, lines[i].place);
  }
  return requests;
}

void run_md(const std::vector<std::string>& arguments) {
  Request request;
  Exchange exchange;
  io::amber::RunOptions options;
  int job_count = 1;
  std::string groupfile;
  CLI::App parser(summary, "lilliput md");
  parser.footer(
      "Amber's long flags take one dash too, as in -ref and -groupfile.\n\nExamples:\n"
      "  lilliput md -O -i md.in -p system.prmtop -c heated.rst7 -o md.out -r md.rst7 -x md.nc\n"
      "  mpirun -n 8 lilliput md -ng 8 -groupfile replicas -rem 1 --resume");
  declare_job(parser, request, exchange);
  parser.add_option("--groupfile", groupfile, "Runs many jobs: the flags of one on each line")
      ->type_name("FILE");
  parser.add_option("--ng", job_count, "The number of those jobs")->needs("--groupfile");
  const BatchOptions batch(parser);
  parser
      .add_option("--checkpoint-every", options.checkpoint_seconds,
                  "The most work that a kill can cost")
      ->type_name("SECONDS")
      ->capture_default_str()
      ->check(CLI::NonNegativeNumber);
  try {
    parse(parser, arguments, "command line");
  } catch (const CLI::CallForHelp&) {
    log_line(parser.help());
    return;
  }

  std::vector<Request> requests{request};
  if (!groupfile.empty())
    requests = requests_of(io::amber::read_groupfile(groupfile, job_count), request, exchange);
  options.dry_run = batch.dry_run();
  options.resume = batch.resume();
  options.exchange = exchange.kind == 1;
  if (requests.size() < (options.exchange ? 2U : 1U)) {
    throw InputError("command line", "there are too few jobs",
                     "give -ng and a -groupfile; -rem 1 needs two jobs or more");
  }
  if (options.exchange) requests[0].remlog = exchange.log;
  batch.listen();
  io::amber::run_jobs(requests, options, Group::world());
}

}  // namespace

void add_md(CLI::App& program) {
  CLI::App* command = program.add_subcommand("md", summary)->prefix_command();
  command->set_help_flag();
  command->callback([command] { run_md(command->remaining()); });
}

}  // namespace lilliput::app
