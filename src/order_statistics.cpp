#include "core/likelihood/order_statistics.h"

#include <algorithm>
#include <cmath>

#include "core/likelihood/sweep.h"
#include "glue.h"

// In each of these, `log_mass` has a row for each cell and a column for each parameter value.

// The least relative entropy to any shares whose running sums lie within bounds at each edge.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_gate_divergence(const Rcpp::NumericMatrix& log_mass,
                                         const Rcpp::NumericVector& lower,
                                         const Rcpp::NumericVector& upper) {
  const sanov::MatrixView table = glue::matrix_view(log_mass);
  sanov::TautString string({glue::vector_view(lower), glue::vector_view(upper)});
  sanov::Vector column(table.rows());
  sanov::Vector divergence(table.cols());
  for (sanov::Index value = 0; value < table.cols(); ++value) {
    column = table.col(value);
    divergence[value] = std::max(string.pull(column), 0.0);
  }
  return glue::numeric(divergence);
}

// The log probability that the order statistics of these ranks lie between these edges, less the
// Dirichlet's constant.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_order_probability(const Rcpp::NumericMatrix& log_mass, double n,
                                           const Rcpp::NumericVector& ranks,
                                           const Rcpp::IntegerVector& from,
                                           const Rcpp::IntegerVector& to) {
  const sanov::MatrixView table = glue::matrix_view(log_mass);
  sanov::OrderProbability probability(n, glue::vector_view(ranks), glue::indices(from),
                                      glue::indices(to), table.rows());
  sanov::Vector column(table.rows());
  sanov::Vector result(table.cols());
  for (sanov::Index value = 0; value < table.cols(); ++value) {
    column = table.col(value);
    result[value] = probability.log_probability(column);
  }
  return glue::numeric(result);
}

// Adds up the rows of a table of log masses by group, in logs.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_group_log_sums(const Rcpp::NumericMatrix& log_mass,
                                        const Rcpp::IntegerVector& group, int size) {
  const sanov::MatrixView table = glue::matrix_view(log_mass);
  const sanov::Indices rows = glue::indices(group);
  Rcpp::NumericMatrix result(size, log_mass.ncol());
  sanov::Vector largest(size);
  sanov::Vector sums(size);
  for (int value = 0; value < log_mass.ncol(); ++value) {
    largest.setConstant(std::numeric_limits<double>::lowest());
    sums.setZero();
    for (sanov::Index i = 0; i < table.rows(); ++i) {
      largest[rows[i]] = std::max(largest[rows[i]], table(i, value));
    }
    for (sanov::Index i = 0; i < table.rows(); ++i) {
      sums[rows[i]] += std::exp(table(i, value) - largest[rows[i]]);
    }
    for (int g = 0; g < size; ++g) result(g, value) = largest[g] + std::log(sums[g]);
  }
  return result;
}
