// Conversions from R's lists to the core's types. R has checked their contents, and keeps alive
// whatever a view points to.
#ifndef SANOV_GLUE_H
#define SANOV_GLUE_H

#include <Rcpp/Light>

#include <functional>

#include "core/projection/problem.h"

namespace glue {

// NULL if the list has no such element.
SEXP field(const Rcpp::List& list, const char* name);
sanov::Vector vector_or_empty(SEXP x);

// These throw unless `x` holds doubles, because a converted copy would not outlive its view.
sanov::VectorView vector_view(SEXP x);
sanov::MatrixView matrix_view(SEXP x);

// From 1-based indices; NA becomes -1.
sanov::Indices indices(const Rcpp::IntegerVector& x);

Rcpp::NumericVector numeric(const sanov::Vector& x);
Rcpp::NumericMatrix matrix(const sanov::Matrix& x);
sanov::Mask allowed(const Rcpp::List& constraints, sanov::Index cells);
// As in sanov::Events.
bool are_events(const Rcpp::List& constraints);
std::optional<sanov::Interval> variance(const Rcpp::List& constraints);

sanov::Problem problem(const Rcpp::List& constraints, const sanov::Network& network);

// Checks for Ctrl-C, then calls `tick` unless it is NULL.
std::function<void(sanov::Index)> poll(SEXP tick);

}  // namespace glue

#endif
