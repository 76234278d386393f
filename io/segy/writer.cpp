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

void write_file_header(const Description& description, std::byte* bytes) {
  // Revision 1 calls the sample count signed, and some readers hold it to that.
  const bool short_traces = description.samples <= std::numeric_limits<std::int16_t>::max();
  const int revision = short_traces && description.fits_short_fields() ? 1 : 2;
  std::vector<std::string> cards = description.cards;
  cards.insert(cards.begin(), fmt::format("{} {}", text_signature, lilliput_version()));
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

Writer::Writer(const std::filesystem::path& path, const Description& description)
    : staged_(path),
      file_(OpenFile::for_writing(staged_.path())),
      seismic_unix_(has_seismic_unix_name(path)),
      samples_(description.samples),
      short_samples_(short_field(static_cast<double>(samples_))),
      short_interval_(short_field(description.microseconds)) {
  if (seismic_unix_) return;
  pending_.resize(file_header_bytes);
  write_file_header(description, pending_.data());
}

NewHeader Writer::add_trace(const float* samples) {
  if (pending_.size() >= flush_bytes) flush();
  const ByteOrder order = seismic_unix_ ? ByteOrder::little : ByteOrder::big;
  const std::size_t start = pending_.size();
  pending_.resize(start + trace_header_bytes + samples_ * sizeof(float));
  encode(samples, &pending_[start + trace_header_bytes], samples_, order);

  const NewHeader header(&pending_[start], order);
  ++traces_;
  header.set(trace_field::number_in_line, traces_);
  header.set(trace_field::number_in_file, traces_);
  header.set(HeaderMap{}.trace_code, 1);
  header.set(trace_field::samples, short_samples_);
  header.set(trace_field::interval, short_interval_);
  if (seismic_unix_) header.set(trace_field::signature, header_signature);
  return header;
}

void Writer::flush() {
  file_.write(bytes_written_, pending_.data(), pending_.size());
  bytes_written_ += pending_.size();
  pending_.clear();
}

void Writer::commit() {
  flush();
  staged_.commit();
}

}  // namespace lilliput::io::segy
