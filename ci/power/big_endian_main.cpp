// The tests' entry on big-endian ppc64, where there is no Kokkos to start.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>

#include "core/runtime.hpp"
#include "platforms/byte_order.hpp"

static_assert(lilliput::native_byte_order == lilliput::ByteOrder::big);

std::string lilliput::lilliput_version() { return "big-endian test"; }
