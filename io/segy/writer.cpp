#include "io/segy/writer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "core/runtime.hpp"
#include "io/segy/text.hpp"

namespace lilliput::io::segy {
namespace {

constexpr std::size_t flush_bytes = std::size_t{1} << 20U;

/// 0, which says "not given here", for a value that 16 bits cannot hold.
std::uint16_t short_field(double value) {
  const double whole = std::round(value);
  return whole <= std::numeric_limits<std::uint16_t>::max() ? static_cast<std::uint16_t>(whole) : 0;
}

void fill_file_header(const Description& description, std::byte* bytes) {
  // Revision 1 calls the sample count signed, and some readers hold it to that.
  const bool short_traces = description.samples <= std::numeric_limits<std::int16_t>::max();
  const int revision = short_traces && description.fits_short_fields() ? 1 : 2;
  std::vector<std::string> cards = description.cards;
  cards.insert(cards.begin(),
               fmt::format("{} {:08x} (a checksum of its inputs), version {}", text_signature,
                           description.fingerprint, lilliput_version()));
  encode_text(cards, revision, bytes);

  const NewHeader header(bytes, ByteOrder::big);
  header.set(file_field::ensemble_traces,
             short_field(static_cast<double>(description.ensemble_traces)));
  header.set(file_field::interval, short_field(description.microseconds));
  header.set(file_field::samples, short_field(static_cast<double>(description.samples)));
  header.set(file_field::format, ieee_float_code);
  header.set(file_field::sorting, description.sorting);
  header.set(file_field::length_unit, 1);
  header.set(file_field::major_revision, revision);
  header.set(file_field::fixed_length, 1);
  if (revision == 2) {
    header.set(file_field::long_samples, description.samples);
    header.set(file_field::long_interval, description.microseconds);
    header.set(file_field::byte_order_mark, 0x01020304);
  }
}

}  // namespace

std::int64_t centimetres(double metres) { return std::llround(metres * -position_scalar); }

void set_geometry(const NewHeader& header, const TraceGeometry& geometry) {
  const HeaderMap map;
  const auto& [record, source, receiver, delay] = geometry;
  header.set(map.record, record);
  header.set(trace_field::offset,
             std::lround(std::hypot(receiver[0] - source[0], receiver[1] - source[1])));
  header.set(map.elevation_scalar, position_scalar);
  header.set(map.coordinate_scalar, position_scalar);
  header.set(trace_field::coordinate_unit, 1);
  header.set(map.source_x, centimetres(source[0]));
  header.set(map.source_y, centimetres(source[1]));
  header.set(map.source_depth, centimetres(source[2]));
  header.set(map.receiver_x, centimetres(receiver[0]));
  header.set(map.receiver_y, centimetres(receiver[1]));
  header.set(map.receiver_elevation, -centimetres(receiver[2]));
}

bool Description::fits_short_fields() const {
  return short_field(static_cast<double>(samples)) > 0 && short_field(microseconds) > 0 &&
         std::abs(short_field(microseconds) - microseconds) < 1e-6;
}

std::uint64_t Description::bytes_before(std::uint64_t trace) const {
  return (seismic_unix ? 0 : file_header_bytes) +
         trace * (trace_header_bytes + samples * sizeof(float));
}

Writer::Writer(OpenFile file, Description description)
    : file_(std::move(file)), description_(std::move(description)) {}

void Writer::write_file_header() const {
  if (description_.seismic_unix) return;
  std::vector<std::byte> bytes(file_header_bytes);
  fill_file_header(description_, bytes.data());
  file_.write(0, bytes.data(), bytes.size());
}

void Writer::seek(std::uint64_t trace) {
  flush();
  next_trace_ = trace;
}

NewHeader Writer::add_trace(const float* samples) {
  if (pending_.size() >= flush_bytes) flush();
  const ByteOrder order = description_.seismic_unix ? ByteOrder::little : ByteOrder::big;
  const std::size_t start = pending_.size();
  pending_.resize(start + trace_header_bytes + description_.samples * sizeof(float));
  encode(samples, &pending_[start + trace_header_bytes], description_.samples, order);

  const NewHeader header(&pending_[start], order);
  ++next_trace_;
  header.set(trace_field::number_in_line, next_trace_);
  header.set(trace_field::number_in_file, next_trace_);
  header.set(HeaderMap{}.trace_code, 1);
  header.set(trace_field::samples, short_field(static_cast<double>(description_.samples)));
  header.set(trace_field::interval, short_field(description_.microseconds));
  if (description_.seismic_unix) {
    header.set(trace_field::signature, header_signature);
    header.set(trace_field::fingerprint, description_.fingerprint);
  }
  return header;
}

void Writer::flush() {
  const std::uint64_t end = description_.bytes_before(next_trace_);
  file_.write(end - pending_.size(), pending_.data(), pending_.size());
  pending_.clear();
}

}  // namespace lilliput::io::segy
