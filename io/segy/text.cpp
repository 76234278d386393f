#include "io/segy/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "io/segy/header.hpp"

namespace lilliput::io::segy {
namespace {

constexpr std::size_t card_width = 80;
constexpr std::size_t card_count = 40;
constexpr std::size_t ebcdic_blank = 0x40;

/// The characters of EBCDIC from 0x40 on, sixteen to a row.
constexpr std::string_view ebcdic =
    "           .<(+|"
    "&         !$*); "
    "-/         ,%_>?"
    "         `:#@'=\""
    " abcdefghi      "
    " jklmnopqr      "
    " ~stuvwxyz      "
    "^         []    "
    "{ABCDEFGHI      "
    "}JKLMNOPQR      "
    "\\ STUVWXYZ      "
    "0123456789      ";

}  // namespace

std::string decode_text(const std::byte* block) {
  const std::byte* end = block + text_header_bytes;
  const bool is_ebcdic =
      std::count(block, end, std::byte{ebcdic_blank}) > std::count(block, end, std::byte{' '});
  std::string text(text_header_bytes, ' ');
  std::transform(block, end, text.begin(), [is_ebcdic](std::byte byte) {
    const auto code = std::to_integer<std::size_t>(byte);
    if (is_ebcdic) return code < ebcdic_blank ? ' ' : ebcdic[code - ebcdic_blank];
    return code < ' ' || code > '~' ? ' ' : static_cast<char>(code);
  });
  return text;
}

void encode_text(const std::vector<std::string>& cards, int revision, std::byte* block) {
  std::vector<std::string> all = cards;
  all.resize(card_count - 2);
  all.emplace_back(revision == 2 ? "SEG-Y_REV2.0" : "SEG Y REV1");
  all.emplace_back("END TEXTUAL HEADER");
  for (std::size_t n = 0; n < card_count; ++n) {
    std::string card = fmt::format("C{:2} {}", n + 1, all[n]);
    card.resize(card_width, ' ');
    for (const char character : card) {
      const std::size_t found = ebcdic.find(character);
      *block++ = static_cast<std::byte>(ebcdic_blank + (found < ebcdic.size() ? found : 0));
    }
  }
}

}  // namespace lilliput::io::segy
