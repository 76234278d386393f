#include "io/segy/summary.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "io/pictures/bounds.hpp"
#include "io/segy/reader.hpp"

namespace lilliput::io::segy {
namespace {

std::string row(std::string_view name, std::string_view value) {
  return fmt::format("  {:<20}{}\n", name, value);
}

/// Nothing for a field that is zero throughout.
std::string row(std::string_view name, const Bounds& bounds, std::string_view unit = "") {
  if (bounds.empty() || (bounds.low == 0 && bounds.high == 0)) return "";
  const std::string high = bounds.width() > 0 ? fmt::format(" to {:.10g}", bounds.high) : "";
  return row(name, fmt::format("{:.10g}{}{}", bounds.low + 0.0, high, unit));
}

class Tally {
 public:
  explicit Tally(const Layout& layout) : layout_(layout), samples_(layout.samples) {}

  void add(const Trace& trace) {
    if (!trace.is_live(standard_)) return;
    ++live_;
    ++traces_of_record_[trace.header().get(standard_.record)];
    add_samples(trace);
    delay_.offer(trace.delay(standard_));
    const Header header = trace.header();
    if (!layout_.seismic_unix) {
      const int scalar = header.get(standard_.coordinate_scalar);
      in_line_.offer(header.get(trace_field::in_line));
      cross_line_.offer(header.get(trace_field::cross_line));
      cdp_[0].offer(scaled(header.get(trace_field::cdp_x), scalar));
      cdp_[1].offer(scaled(header.get(trace_field::cdp_y), scalar));
    }
    if (trace.has_angles()) {
      ++in_angles_;
      return;
    }
    const auto [record, source, receiver, delay] = trace.geometry(standard_);
    for (int axis = 0; axis < 3; ++axis) {
      source_[axis].offer(source[axis]);
      receiver_[axis].offer(receiver[axis]);
    }
    offset_.offer(std::round(std::hypot(receiver[0] - source[0], receiver[1] - source[1])));
  }

  [[nodiscard]] std::string text() const {
    std::string text;
    if (live_ < layout_.traces) {
      text += row("dead or auxiliary", fmt::format("{} traces", layout_.traces - live_));
    }
    if (live_ == 0) return text;
    return text + row("delay", delay_, " s") + records_text() + geometry_text() + samples_text();
  }

 private:
  void add_samples(const Trace& trace) {
    trace.decode(samples_.data());
    for (const float value : samples_) {
      if (!std::isfinite(value)) {
        if (not_finite_++ == 0) first_not_finite_ = trace.index() + 1;
        continue;
      }
      values_.offer(value);
      squares_ += double{value} * value;
    }
  }

  [[nodiscard]] std::string records_text() const {
    Bounds fold;
    for (const auto& [record, traces] : traces_of_record_) fold.offer(static_cast<double>(traces));
    return row("field records",
               fmt::format("{}, numbered {} to {}", traces_of_record_.size(),
                           traces_of_record_.begin()->first, traces_of_record_.rbegin()->first)) +
           row("traces in each", fold);
  }

  [[nodiscard]] std::string geometry_text() const {
    std::string text;
    for (const auto& [role, bounds] : {std::pair{"source", &source_}, {"receiver", &receiver_}}) {
      for (int axis = 0; axis < 3; ++axis) {
        text += row(fmt::format("{} {}", role, "xyz"[axis]), (*bounds)[axis], " m");
      }
    }
    if (in_angles_ > 0) {
      text += row("positions", fmt::format("angles, not lengths, in {} traces", in_angles_));
    } else if (text.empty()) {
      text = row("positions", "none at the standard bytes");
    }
    const char* unit = layout_.in_feet ? " ft" : " m";
    return text + row("offset", offset_, " m") + row("inline", in_line_) +
           row("crossline", cross_line_) + row("CDP x", cdp_[0], unit) +
           row("CDP y", cdp_[1], unit);
  }

  [[nodiscard]] std::string samples_text() const {
    std::string text;
    if (!values_.empty()) {
      const auto finite = static_cast<double>(live_ * layout_.samples - not_finite_);
      text = row("values", fmt::format("{:.6g} to {:.6g}, RMS {:.6g}", values_.low, values_.high,
                                       std::sqrt(squares_ / finite)));
    }
    if (not_finite_ == 0) return text;
    return text + row("NaN or infinite",
                      fmt::format("{} samples, first in trace {}", not_finite_, first_not_finite_));
  }

  const Layout& layout_;
  HeaderMap standard_;
  std::vector<float> samples_;
  std::map<int, std::uint64_t> traces_of_record_;
  std::uint64_t live_ = 0, in_angles_ = 0, not_finite_ = 0, first_not_finite_ = 0;
  std::array<Bounds, 3> source_, receiver_;
  std::array<Bounds, 2> cdp_;
  Bounds offset_, delay_, in_line_, cross_line_, values_;
  double squares_ = 0;
};

std::string dialect_text(const Layout& layout) {
  const std::string kind =
      layout.seismic_unix ? "Seismic Unix" : fmt::format("SEG-Y revision {}", layout.revision);
  const std::string interval =
      layout.microseconds == 0
          ? "not given"
          : fmt::format("{:g} ms (or m, in a depth file)", layout.microseconds / 1000);
  return row("format", fmt::format("{}, {}-endian, {}{}", kind,
                                   layout.order == ByteOrder::big ? "big" : "little",
                                   layout.format->name, layout.in_feet ? ", in feet" : "")) +
         row("traces", fmt::format("{}, of {} samples", layout.traces, layout.samples)) +
         row("sample interval", interval);
}

}  // namespace

std::string summarise(const std::filesystem::path& path, bool with_text_header) {
  Reader reader(read_layout(path));
  const Layout& layout = reader.layout();
  Tally tally(layout);
  reader.for_each([&](const Trace& trace) { tally.add(trace); });
  std::string text = path.string() + "\n" + dialect_text(layout) + tally.text();
  constexpr std::size_t card_width = 80;
  for (std::size_t at = 0; with_text_header && at < layout.text.size(); at += card_width) {
    const std::string card = layout.text.substr(at, card_width);
    text += card.substr(0, card.find_last_not_of(' ') + 1) + "\n";
  }
  text.pop_back();
  return text;
}

}  // namespace lilliput::io::segy
