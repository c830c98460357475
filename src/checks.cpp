#include <cmath>

#include "glue.h"

// True only if every number is finite. It can also be false for numbers whose sum overflows.
// [[Rcpp::export(rng = false)]]
bool core_surely_finite(const Rcpp::NumericVector& x) {
  return std::isfinite(glue::vector_view(x).sum());
}

// Whether the elements of a list, empty ones apart, are some plain vectors or factors, all of one
// type and class. R would take longer over each than to read a short sequence.
// [[Rcpp::export(rng = false)]]
bool core_are_alike(const Rcpp::List& vectors) {
  SEXP first = nullptr;
  for (SEXP x : vectors) {
    if (Rf_xlength(x) == 0) continue;
    if (first == nullptr) first = x;
    const bool is_plain = Rf_isObject(x) != 0 ? Rf_isFactor(x) != 0 : Rf_isArray(x) == 0;
    const bool is_alike = TYPEOF(x) == TYPEOF(first) &&
                          R_compute_identical(Rf_getAttrib(x, R_ClassSymbol),
                                              Rf_getAttrib(first, R_ClassSymbol), 0) != 0;
    if (!is_plain || !is_alike) return false;
  }
  return first != nullptr && Rf_isVectorAtomic(first) != 0;
}
