#pragma once

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace lilliput {

/// While it lives, this thread takes denormal floats for zero: x86 stalls on them, and the space
/// ahead of a wavefront is full of them. VSX has no such mode. GPU code is compiled to flush them.
class FlushDenormals {
 public:
  FlushDenormals() : saved_(mode()) { set_mode(saved_ | flush_results | flush_operands); }
  ~FlushDenormals() { set_mode(saved_); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

#if defined(__x86_64__)
  static constexpr bool has_effect = true;

 private:
  static unsigned mode() { return _mm_getcsr(); }
  static void set_mode(unsigned bits) { _mm_setcsr(bits); }
#else
  static constexpr bool has_effect = false;

 private:
  static unsigned mode() { return 0; }
  static void set_mode(unsigned /*bits*/) {}
#endif
  static constexpr unsigned flush_results = 0x8000, flush_operands = 0x0040;
  unsigned saved_;
};

}  // namespace lilliput
