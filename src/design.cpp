#include "core/design.h"

#include "glue.h"

// The loss of the statistic with these coefficients, and then its gradient.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_design_loss(const Rcpp::List& problem, SEXP coefficients) {
  const auto matrix = [&](const char* name) {
    return glue::matrix_view(glue::field(problem, name));
  };
  const sanov::DesignLoss loss = sanov::design_loss(
      {matrix("covariances"), matrix("scores"), matrix("floors"), matrix("means"),
       matrix("distances"), glue::vector_view(glue::field(problem, "weights"))},
      glue::matrix_view(coefficients));
  sanov::Vector result(loss.gradient.size() + 1);
  result << loss.value, Eigen::Map<const sanov::Vector>(loss.gradient.data(), loss.gradient.size());
  return glue::numeric(result);
}
