#include "core/statistic/design.h"

#include "glue.h"

namespace {

sanov::DesignProblem design_problem(const Rcpp::List& problem) {
  const auto matrix = [&](const char* name) {
    return glue::matrix_view(glue::field(problem, name));
  };
  return {matrix("covariances"), matrix("scores"),
          matrix("floors"),      matrix("means"),
          matrix("distances"),   glue::vector_view(glue::field(problem, "weights"))};
}

Rcpp::NumericMatrix reshaped(const sanov::Matrix& values, sanov::Index columns) {
  return {static_cast<int>(values.size() / columns), static_cast<int>(columns), values.data()};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_design_loss(const Rcpp::List& problem, SEXP coefficients) {
  const sanov::DesignLoss loss =
      sanov::design_loss(design_problem(problem), glue::matrix_view(coefficients));
  return Rcpp::List::create(
      Rcpp::Named("value") = loss.value,
      Rcpp::Named("gradient") = reshaped(loss.gradient, loss.gradient.cols()));
}

// Each value's block comes as one column.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_design_curvature(const Rcpp::List& problem, SEXP coefficients) {
  const sanov::DesignProblem design = design_problem(problem);
  const sanov::DesignCurvature blocks =
      sanov::design_curvature(design, glue::matrix_view(coefficients));
  return Rcpp::List::create(Rcpp::Named("rows") = reshaped(blocks.rows, design.means.cols()),
                            Rcpp::Named("columns") = reshaped(blocks.columns, design.means.cols()));
}
