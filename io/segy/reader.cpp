#include "io/segy/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/error.hpp"

namespace lilliput::io::segy {
namespace {

constexpr double metres_per_foot = 0.3048;
constexpr std::size_t chunk_bytes = std::size_t{1} << 20U;
/// Up to this length, reading past a trace's samples is cheaper than a call to skip them.
constexpr std::size_t short_trace_bytes = 2048;

}  // namespace

bool Trace::is_live(const HeaderMap& map) const {
  constexpr int dead = 2;
  constexpr int far_field_signature = 10;  // between these: dummy, time break, uphole, sweep...
  const int code = header().get(map.trace_code);
  return code < dead || code > far_field_signature;
}

double Trace::delay(const HeaderMap& map) const {
  // Before revision 1 the scalar's bytes were free for any use.
  const int scalar = layout_->revision > 0 ? header().get(trace_field::time_scalar) : 0;
  return scaled(header().get(map.delay), scalar) / 1000;
}

bool Trace::has_angles() const {
  const int unit = header().get(trace_field::coordinate_unit);
  return unit >= 2 && unit <= 4;
}

TraceGeometry Trace::geometry(const HeaderMap& map) const {
  const Header fields = header();
  const bool standard_place = map.source_x.byte == HeaderMap{}.source_x.byte;
  if (standard_place && has_angles()) {
    throw InputError{layout_->place(index_, trace_field::coordinate_unit.byte),
                     "the coordinates are longitudes and latitudes",
                     "project them onto a map in metres or feet, such as UTM"};
  }
  const double unit = layout_->in_feet ? metres_per_foot : 1;
  const auto across = [&, scalar = fields.get(map.coordinate_scalar)](MovableField field) {
    return unit * scaled(fields.get(field), scalar);
  };
  const auto down = [&, scalar = fields.get(map.elevation_scalar)](double value) {
    return unit * scaled(value, scalar);
  };
  const double depth = fields.get(map.source_depth);
  return {
      fields.get(map.record),
      {across(map.source_x), across(map.source_y), down(depth - fields.get(map.source_elevation))},
      {across(map.receiver_x), across(map.receiver_y),
       down(0.0 - fields.get(map.receiver_elevation))},
      delay(map)};
}

void Trace::decode(float* samples) const {
  layout_->format->decode(bytes_ + layout_->header_bytes, layout_->samples, layout_->order,
                          samples);
}

void Trace::decode_finite(float* samples) const {
  decode(samples);
  float* end = samples + layout_->samples;
  const auto is_bad = [](float x) { return !(std::abs(x) <= std::numeric_limits<float>::max()); };
  if (std::count_if(samples, end, is_bad) == 0) return;  // vectorised, unlike a search
  const float* bad = std::find_if(samples, end, is_bad);
  throw InputError{layout_->place(index_),
                   fmt::format("sample {} is {}, not a finite number", bad - samples + 1, *bad),
                   "repair the trace, or mark it dead with code 2 at byte 29"};
}

Reader::Reader(Layout layout)
    : layout_(std::move(layout)),
      file_(OpenFile::for_reading(layout_.path)),
      buffer_(trace_header_bytes) {
  file_.read(layout_.first_trace, buffer_.data(), trace_header_bytes);
  first_trace_samples_ = Header(buffer_.data(), layout_.order).get(trace_field::samples);
}

/// Traces of several lengths can fill a file exactly by chance; everything after would be noise.
void Reader::check_length(const Trace& trace) const {
  const std::uint16_t samples = trace.header().get(trace_field::samples);
  if (samples == first_trace_samples_ || samples == layout_.samples || samples == 0) return;
  throw InputError{
      layout_.place(trace.index(), trace_field::samples.byte),
      fmt::format("this trace claims {} samples, but the file's have {}", samples, layout_.samples),
      "pad the traces to one length"};
}

void Reader::for_each(std::uint64_t first, std::uint64_t count, const Visit& visit) {
  const std::size_t trace_bytes = layout_.trace_bytes();
  const std::uint64_t chunk = std::max<std::size_t>(chunk_bytes / trace_bytes, 1);
  for (std::uint64_t start = first; start < first + count; start += chunk) {
    const std::size_t traces = std::min(chunk, first + count - start);
    buffer_.resize(std::max(buffer_.size(), traces * trace_bytes));
    file_.read(layout_.first_trace + start * trace_bytes, buffer_.data(), traces * trace_bytes);
    for (std::size_t n = 0; n < traces; ++n) {
      const Trace trace(layout_, start + n, &buffer_[n * trace_bytes]);
      check_length(trace);
      visit(trace);
    }
  }
}

void Reader::for_each_header(std::uint64_t first, std::uint64_t count, const Visit& visit) {
  if (layout_.trace_bytes() <= short_trace_bytes) return for_each(first, count, visit);
  for (std::uint64_t n = first; n < first + count; ++n) {
    file_.read(layout_.first_trace + n * layout_.trace_bytes(), buffer_.data(), trace_header_bytes);
    const Trace trace(layout_, n, buffer_.data());
    check_length(trace);
    visit(trace);
  }
}

}  // namespace lilliput::io::segy
