#include "kernel.h"

#include <stdexcept>

namespace sanov {
namespace {

const Kernel*& chosen_kernel() {
  static const Kernel* chosen = available_kernels().front();
  return chosen;
}

}  // namespace

std::vector<const Kernel*> available_kernels() {
  std::vector<const Kernel*> kernels;
#ifdef SANOV_X86_KERNELS
#ifdef SANOV_EMULATE_AVX512
  kernels.push_back(&avx512_kernel());
#else
  if (__builtin_cpu_supports("avx512f")) kernels.push_back(&avx512_kernel());
#endif
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    kernels.push_back(&avx2_kernel());
  }
#endif
  kernels.push_back(&portable_kernel());
  return kernels;
}

const Kernel& kernel() { return *chosen_kernel(); }

void use_kernel(const std::string& name) {
  for (const Kernel* candidate : available_kernels()) {
    if (name == candidate->name) {
      chosen_kernel() = candidate;
      return;
    }
  }
  throw std::invalid_argument("This processor has no kernel called " + name + ".");
}

}  // namespace sanov
