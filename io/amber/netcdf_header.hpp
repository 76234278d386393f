#pragma once

#include <string_view>

namespace lilliput::io::amber {

/// Whether these first bytes of a file hold a classic NetCDF header (CDF-1, 2 or 5) that claims
/// more than is there. netcdf-c allocates what a header claims before it reads on.
bool is_damaged_netcdf_header(std::string_view bytes);

}  // namespace lilliput::io::amber
