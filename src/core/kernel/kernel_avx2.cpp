#include "kernel.h"

#ifdef SANOV_X86_KERNELS
#define SANOV_LANES 4
#define SANOV_TARGET __attribute__((target("avx2,fma")))
#include "kernel_body.h"

const sanov::Kernel& sanov::avx2_kernel() {
  static const Kernel compiled = make_kernel("avx2");
  return compiled;
}
#endif
