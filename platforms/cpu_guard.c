/* Ends the program with a message, before any other code of ours runs, on a CPU that lacks an
 * instruction set of the build. This file is compiled with the build's flags, whose macros say what
 * is needed; the check itself is compiled for the oldest CPU. C, so that no inline function is
 * shared. */
#include <stdio.h>
#include <unistd.h>

#if defined(__x86_64__)
#define FOR_ANY_CPU __attribute__((target("arch=x86-64")))
#elif defined(__powerpc64__)
#include <sys/auxv.h>
#define FOR_ANY_CPU __attribute__((target("cpu=power8")))
#else
#define FOR_ANY_CPU
#endif

/* A macro that the compiler leaves undefined turns into its own name, not into "1". */
#define SPELLING(macro) #macro
#define IS_SET(macro) (SPELLING(macro)[0] == '1')
#define NEED_X86(macro, feature) require(IS_SET(macro), __builtin_cpu_supports(feature), feature)

FOR_ANY_CPU static void require(int needed, int present, const char* feature) {
  if (!needed || present) return;
  fprintf(stderr,
          "lilliput: error: this program was built for CPUs with %s, which this one lacks\n"
          "  fix: build on this machine, or with a preset for older CPUs (see docs/building.md)\n",
          feature);
  _exit(1);
}

FOR_ANY_CPU __attribute__((constructor(101))) static void check_cpu(void) {
#if defined(__x86_64__)
  __builtin_cpu_init();
  NEED_X86(__SSE4_2__, "sse4.2");
  NEED_X86(__POPCNT__, "popcnt");
  NEED_X86(__AVX__, "avx");
  NEED_X86(__AVX2__, "avx2");
  NEED_X86(__FMA__, "fma");
  NEED_X86(__BMI2__, "bmi2");
  NEED_X86(__GFNI__, "gfni");
  NEED_X86(__AVX512F__, "avx512f");
  NEED_X86(__AVX512BW__, "avx512bw");
  NEED_X86(__AVX512DQ__, "avx512dq");
  NEED_X86(__AVX512VL__, "avx512vl");
  NEED_X86(__AVX512VBMI__, "avx512vbmi");
  NEED_X86(__AVX512VBMI2__, "avx512vbmi2");
  NEED_X86(__AVX512VNNI__, "avx512vnni");
  NEED_X86(__AVX512BITALG__, "avx512bitalg");
  NEED_X86(__AVX512VPOPCNTDQ__, "avx512vpopcntdq");
#if !defined(__clang__) && __GNUC__ >= 12
  NEED_X86(__AVX512FP16__, "avx512fp16");
  NEED_X86(__AVXVNNI__, "avxvnni");
#endif
#elif defined(__powerpc64__)
  const unsigned long levels = getauxval(AT_HWCAP2);
  require(IS_SET(_ARCH_PWR9), (levels & PPC_FEATURE2_ARCH_3_00) != 0, "Power ISA 3.0 (POWER9)");
  require(IS_SET(_ARCH_PWR10), (levels & 0x00040000) != 0, "Power ISA 3.1 (POWER10)");
#endif
}
