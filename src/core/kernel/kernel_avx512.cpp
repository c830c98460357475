#include "kernel.h"

#ifdef SANOV_X86_KERNELS
#define SANOV_LANES 8
// Without the target the compiler splits each vector, so any processor can test this width.
#ifdef SANOV_EMULATE_AVX512
#define SANOV_TARGET
#else
#define SANOV_TARGET __attribute__((target("avx512f")))
#endif
#include "kernel_body.h"

const sanov::Kernel& sanov::avx512_kernel() {
  static const Kernel compiled = make_kernel("avx512");
  return compiled;
}
#endif
