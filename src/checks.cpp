#include <cmath>

#include "glue.h"

// True only if every number is finite. It can also be false for numbers whose sum overflows.
// [[Rcpp::export(rng = false)]]
bool core_surely_finite(const Rcpp::NumericVector& x) {
  return std::isfinite(glue::vector_view(x).sum());
}
