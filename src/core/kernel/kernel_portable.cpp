// Two lanes, which every 64-bit processor has (SSE2, NEON).
#define SANOV_LANES 2
#define SANOV_TARGET
#include "kernel_body.h"

const sanov::Kernel& sanov::portable_kernel() {
  static const Kernel compiled = make_kernel("portable");
  return compiled;
}
