// [model], [source] and [solver].
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "core/log.hpp"
#include "io/files/names.hpp"
#include "io/job/seismic_job.hpp"
#include "io/segy/reader.hpp"
#include "io/seismic/volume.hpp"

namespace lilliput::io {
namespace {

using rtm::Physics;

struct PropertyKey {
  std::string_view name;
  rtm::Property rtm::EarthModel::*property;
  Physics needs;  ///< the simplest physics that uses it
};

constexpr std::array<PropertyKey, 5> property_keys{{
    {"vp", &rtm::EarthModel::vp, Physics::isotropic},
    {"epsilon", &rtm::EarthModel::epsilon, Physics::vti},
    {"delta", &rtm::EarthModel::delta, Physics::vti},
    {"theta", &rtm::EarthModel::theta, Physics::tti},
    {"phi", &rtm::EarthModel::phi, Physics::tti},
}};

Physics read_physics(const Entry& model) {
  if (!model["physics"]) return Physics::isotropic;
  return model["physics"].choice<Physics>(
      {{"isotropic", Physics::isotropic}, {"vti", Physics::vti}, {"tti", Physics::tti}});
}

/// The properties that the job gives and the physics uses; vp is always one.
std::vector<PropertyKey> properties_in_use(const Entry& model, Physics physics) {
  std::vector<PropertyKey> used;
  for (const PropertyKey& key : property_keys) {
    const Entry entry = model[key.name];
    if (!entry && key.name != "vp") continue;
    if (key.needs <= physics) {
      used.push_back(key);
    } else if (model["physics"]) {
      log_warning(fmt::format("{} is not used, as the physics is {}", entry.key(),
                              model["physics"].text()));
    } else {
      entry.refuse(entry.key() + " is given, but model.physics is not",
                   R"(add physics = "vti" or "tti")");
    }
  }
  return used;
}

Shape read_shape(const Entry& model, const std::vector<PropertyKey>& used, std::size_t dimensions) {
  Shape shape;
  if (const Entry given = model["shape"]) {
    for (const Entry& item : given.items()) shape.push_back(item.integer(2));
    if (shape.size() == dimensions) return shape;
    given.refuse(fmt::format("model.shape has {} numbers, but model.spacing has {}", shape.size(),
                             dimensions),
                 "give [nx, nz] in 2-D, or [nx, ny, nz] in 3-D");
  }
  for (const PropertyKey& key : used) {
    const Entry entry = model[key.name];
    if (!entry.is_text()) continue;
    const VolumeFile file(entry.path());
    shape = file.shape();
    if (shape.size() == dimensions) return shape;
    if (!shape.empty() && !file.is_segy()) {
      entry.refuse(fmt::format("{} has the shape [{}], but model.spacing has {} numbers",
                               entry.key(), fmt::join(shape, ", "), dimensions),
                   "give one spacing for each axis");
    }
  }
  model["shape"].refuse("model.shape is missing, and no file gives it",
                        "add shape = [nx, nz], or [nx, ny, nz] in 3-D");
}

rtm::Grid read_grid(const Entry& model, const std::vector<PropertyKey>& used) {
  std::vector<double> spacing;
  for (const Entry& item : model["spacing"].items()) spacing.push_back(item.positive());
  if (spacing.size() != 2 && spacing.size() != 3) {
    model["spacing"].refuse("model.spacing needs one number for each axis",
                            "give [dx, dz] in 2-D, or [dx, dy, dz] in 3-D, in metres");
  }
  const Shape shape = read_shape(model, used, spacing.size());
  constexpr std::size_t longest = std::size_t{1} << 20U;
  const auto [least, most] = std::minmax_element(shape.begin(), shape.end());
  if (*least < 2 || *most > longest) {
    model["shape"].refuse(fmt::format("the model's shape is [{}]", fmt::join(shape, ", ")),
                          fmt::format("give each axis 2 to {} nodes", longest));
  }
  rtm::Grid grid;
  grid.dimensions = static_cast<int>(shape.size());
  for (int axis = 0, n = 0; axis < 3; ++axis) {
    if (!grid.has_axis(axis)) continue;
    grid.shape[axis] = static_cast<int>(shape[n]);
    grid.spacing[axis] = spacing[n++];
  }
  return grid;
}

MapFrame read_frame(const Entry& model, int dimensions) {
  std::vector<double> origin(dimensions);
  if (const Entry given = model["origin"]) {
    origin.clear();
    for (const Entry& item : given.items()) origin.push_back(item.number());
    if (origin.size() != 3 && static_cast<int>(origin.size()) != dimensions) {
      given.refuse(fmt::format("model.origin has {} numbers", origin.size()),
                   "give [x, y, z], or in 2-D just [x, z]");
    }
  }
  const double rotation = model["rotation"] ? model["rotation"].number() : 0;
  if (origin.size() == 2 && rotation != 0) {
    model["rotation"].refuse("model.rotation needs to know where on the map the line starts",
                             "give model.origin as [x, y, z]");
  }
  return {dimensions, origin, rotation};
}

/// Metres per second in one unit of vp.
float read_speed_unit(const Entry& model) {
  if (const Entry unit = model["vp_unit"]) {
    return unit.choice<float>({{"m/s", 1.0F}, {"km/s", 1000.0F}, {"ft/s", 0.3048F}});
  }
  if (model["vp"].is_text() && VolumeFile(model["vp"].path()).is_in_feet()) {
    model["vp"].refuse("the file of model.vp says that it is in feet, so its speeds may be in ft/s",
                       R"(add vp_unit = "ft/s" or "m/s"; spacing and origin are always in metres)");
  }
  return 1;
}

void read_model(const Entry& model, Setting& setting) {
  model.allow_only({"physics", "vp", "vp_unit", "shape", "spacing", "origin", "rotation", "epsilon",
                    "delta", "theta", "phi", "precision"});
  rtm::EarthModel& earth = setting.problem.earth;
  earth.physics = read_physics(model);
  if (const Entry precision = model["precision"]) {
    using rtm::Precision;
    earth.precision = precision.choice<Precision>({{"fp32", Precision::fp32},
                                                   {"fx16", Precision::fx16},
                                                   {"fp16", Precision::fp16},
                                                   {"fp16n", Precision::fp16n}});
  }
  const std::vector<PropertyKey> used = properties_in_use(model, earth.physics);
  earth.grid = read_grid(model, used);
  setting.frame = read_frame(model, earth.grid.dimensions);
  const float speed_unit = read_speed_unit(model);
  for (const PropertyKey& key : used) {
    const Entry entry = model[key.name];
    rtm::Property& property = earth.*key.property;
    if (entry.is_text()) {
      const VolumeFile file(entry.path());
      property.stored = file.open(earth.grid);
      setting.inputs.push_back(file.path());
    } else {
      property.uniform = static_cast<float>(entry.number());
    }
  }
  earth.vp.uniform *= speed_unit;
  if (earth.vp.stored && speed_unit != 1) {
    earth.vp.stored =
        rtm::changed(earth.vp.stored, [speed_unit](float speed) { return speed * speed_unit; });
  }
  if (earth.grid.dimensions == 2 && (earth.phi.uniform != 0 || earth.phi.varies())) {
    model["phi"].refuse("model.phi has no meaning in 2-D, where the axis lies in the section",
                        "remove it; a negative theta tilts the axis the other way");
  }
}

rtm::Wavelet read_wavelet_file(const std::filesystem::path& path) {
  segy::Reader reader(segy::read_layout(path));
  rtm::Wavelet wavelet{reader.layout().interval(), std::vector<float>(reader.layout().samples)};
  reader.for_each(0, 1,
                  [&](const segy::Trace& trace) { trace.decode_finite(wavelet.samples.data()); });
  if (std::all_of(wavelet.samples.begin(), wavelet.samples.end(), [](float w) { return w == 0; })) {
    throw InputError{reader.layout().place(0), "the wavelet is zero throughout",
                     "put it in the file's first trace"};
  }
  return wavelet;
}

rtm::Wavelet read_ricker(const Entry& source) {
  const double frequency = source["frequency"].positive();
  const double delay = source["delay"] ? source["delay"].not_negative() : 1.5 / frequency;
  constexpr double most_periods = 1e4;
  if (delay * frequency > most_periods) {
    source["delay"].refuse(fmt::format("source.delay is {:g} periods long", delay * frequency),
                           "give it in seconds, and source.frequency in Hz");
  }
  return rtm::ricker(frequency, delay);
}

void read_source(const Entry& source, Setting& setting) {
  source.allow_only({"wavelet", "frequency", "delay"});
  const Entry wavelet = source["wavelet"];
  if (!wavelet || lower_case(wavelet.text()) == "ricker") {
    setting.problem.wavelet = read_ricker(source);
    return;
  }
  if (!std::filesystem::exists(wavelet.path())) {
    wavelet.refuse(fmt::format("source.wavelet is not \"ricker\", and there is no file {}",
                               wavelet.path().string()),
                   R"(write "ricker", or name a SEG-Y or Seismic Unix file)");
  }
  setting.problem.wavelet = read_wavelet_file(wavelet.path());
  setting.wavelet_is_file = true;
  setting.inputs.push_back(wavelet.path());
  if (source["frequency"] || source["delay"]) {
    log_warning("source.frequency and source.delay are not used, as the wavelet is a file");
  }
}

rtm::SolverOptions read_solver(const Entry& solver) {
  solver.allow_only({"order", "dt", "spacing", "free_surface", "aperture", "memory_gib",
                     "ranks_per_shot", "shots_at_once"});
  rtm::SolverOptions options;
  if (const Entry order = solver["order"]) options.order = order.integer(4, 16);
  if (const Entry dt = solver["dt"]) options.dt = dt.positive();
  if (const Entry surface = solver["free_surface"]) options.free_surface = surface.flag();
  if (const Entry aperture = solver["aperture"]) options.aperture = aperture.not_negative();
  if (const Entry memory = solver["memory_gib"]) {
    options.memory = static_cast<std::size_t>(std::ldexp(std::min(memory.positive(), 1e9), 30));
  }
  if (const Entry shots = solver["shots_at_once"]) options.shots_at_once = shots.integer(1);
  return options;
}

}  // namespace

Setting read_setting(const JobFile& job) {
  job.root().allow_only({"model", "source", "survey", "data", "solver", "image"});
  Setting setting;
  setting.inputs.push_back(job.path());
  setting.problem.solver = read_solver(job["solver"]);
  if (const Entry ranks = job["solver.ranks_per_shot"]) setting.ranks_per_shot = ranks.integer(1);
  if (const Entry spacing = job["solver.spacing"])
    setting.choose_grid = spacing.choice<bool>({{"model", false}, {"auto", true}});
  read_source(job["source"], setting);
  read_model(job["model"], setting);
  return setting;
}

}  // namespace lilliput::io
