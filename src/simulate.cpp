#include <algorithm>

#include "glue.h"

// The cells that a chain takes from `state`, one for each of `uniforms`, or fewer if it reaches a
// state with no exit. The exits of state `s` follow the first `offsets[s]` cells, and `below` is
// their cumulative probability. Cells and states count from one.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_chain_path(const Rcpp::IntegerVector& offsets,
                                    const Rcpp::NumericVector& below, const Rcpp::IntegerVector& to,
                                    int state, const Rcpp::NumericVector& uniforms) {
  Rcpp::IntegerVector path = Rcpp::no_init(uniforms.size());
  int* step = path.begin();
  for (const double uniform : uniforms) {
    const double* const first = below.begin() + offsets[state - 1];
    const double* const last = below.begin() + offsets[state];
    if (first == last) return {path.begin(), step};
    const R_xlen_t cell = std::lower_bound(first, last - 1, uniform) - below.begin();
    *step++ = static_cast<int>(cell + 1);
    state = to[cell];
  }
  return path;
}
