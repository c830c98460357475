#include "core/kernel/kernel.h"

#include <Rcpp/Light>

// [[Rcpp::export(rng = false)]]
std::vector<std::string> core_kernels() {
  std::vector<std::string> names;
  for (const sanov::Kernel* kernel : sanov::available_kernels()) names.emplace_back(kernel->name);
  return names;
}

// [[Rcpp::export(rng = false)]]
std::string core_use_kernel(const std::string& name) {
  std::string previous = sanov::kernel().name;
  sanov::use_kernel(name);
  return previous;
}
