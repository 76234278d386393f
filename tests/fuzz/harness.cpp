#include "tests/fuzz/harness.hpp"

#include <cstdint>
#include <cstdlib>

#include "core/error.hpp"
#include "tests/support/sandbox.hpp"

namespace lilliput::fuzz {

void require(bool promise) {
  if (!promise) std::abort();
}

std::filesystem::path as_file(std::string_view input, const std::string& name) {
  static const test::Sandbox folder;
  std::filesystem::remove(folder / name);  // emptying a file would wait for the disk
  return folder.write(name, std::string(input));
}

const Sample& sample() {
  static const Sample built;
  return built;
}

}  // namespace lilliput::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    lilliput::fuzz::parse({reinterpret_cast<const char*>(bytes), size});
  } catch (const lilliput::InputError& error) {
    lilliput::fuzz::require(!error.place().empty() && !error.cause().empty() &&
                            !error.remedy().empty());
  }
  return 0;
}
