// Each subcommand declares its options, and runs as the callback of its parser.
#pragma once

#include <CLI/CLI.hpp>

namespace lilliput::app {

void add_model(CLI::App& program);
void add_migrate(CLI::App& program);
void add_md(CLI::App& program);
void add_demo(CLI::App& program);
void add_plot(CLI::App& program);
void add_inspect(CLI::App& program);
void add_bench(CLI::App& program);
void add_info(CLI::App& program);

}  // namespace lilliput::app
