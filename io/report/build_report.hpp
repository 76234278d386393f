// What `lilliput info` tells: the choices of this build, and what it finds on this machine.
#pragma once

#include <string>

namespace lilliput::io {

std::string build_report_as_text();
std::string build_report_as_json();

}  // namespace lilliput::io
