// SEG-Y's text headers: 40 cards of 80 characters, in EBCDIC or ASCII.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace lilliput::io::segy {

/// The 3200 characters of a block in ASCII, with a blank for each one that cannot be printed.
std::string decode_text(const std::byte* block);

/// Writes 3200 bytes of EBCDIC. Cards are numbered, and cut to fit; the last two are the
/// standard's.
void encode_text(const std::vector<std::string>& cards, int revision, std::byte* block);

}  // namespace lilliput::io::segy
