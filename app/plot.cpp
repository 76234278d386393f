#include "io/seismic/plot.hpp"

#include <memory>

#include "app/commands.hpp"
#include "core/log.hpp"
#include "io/amber/plot.hpp"

namespace lilliput::app {

void add_plot(CLI::App& program) {
  struct Arguments {
    std::string input;
    std::string output;
    io::PlotOptions seismic;
  };
  const auto arguments = std::make_shared<Arguments>();
  io::PlotOptions& seismic = arguments->seismic;
  CLI::App* command =
      program.add_subcommand("plot", "Draw a model, a gather, an image or an mdout");
  command
      ->add_option("file", arguments->input,
                   "A job file, SEG-Y, Seismic Unix, FILE.h5:/DATASET, raw float32 or mdout")
      ->required();
  command->add_option("-o,--output", arguments->output, "The PNG; by default, beside the file");
  command->add_option("--record", seismic.record, "The field record of the gather to draw");
  command->add_option("--gain", seismic.gain, "Multiply a gather by time to this power")
      ->capture_default_str()
      ->check(CLI::Range(0.0, 4.0));
  const auto add_list = [&](const char* name, auto& values, const char* form, const char* help) {
    return command->add_option(name, values, help)->delimiter(',')->option_text(form);
  };
  add_list("--shape", seismic.shape, "NX,[NY,]NZ", "Nodes, if the file does not say")
      ->expected(2, 3)
      ->check(CLI::Range(1, 1 << 20));
  add_list("--spacing", seismic.spacing, "DX,[DY,]DZ", "Metres, if the file does not say")
      ->expected(2, 3)
      ->check(CLI::Range(1e-6, 1e6));
  add_list("--slice", seismic.slice, "X,Y,Z", "Where to cut a 3-D array; by default, its middle")
      ->expected(3);
  command->footer(
      "Examples:\n"
      "  lilliput plot job.toml -o earth.png\n"
      "  lilliput plot shots.sgy --record 12\n"
      "  lilliput plot image.h5 --slice 2000,1500,800\n"
      "  lilliput plot vp.bin --shape 1601,401 --spacing 7.5,7.5\n"
      "  lilliput plot mdout");
  command->callback([arguments] {
    const std::filesystem::path png = io::picture_path(arguments->input, arguments->output);
    if (io::amber::is_mdout(arguments->input)) {
      io::amber::plot_mdout({arguments->input}, png);
    } else {
      io::plot_seismic(arguments->input, arguments->seismic, png);
    }
    log_info("wrote {}", png.string());
  });
}

}  // namespace lilliput::app
