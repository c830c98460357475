#include "core/likelihood/sweep.h"
#include "glue.h"

// [[Rcpp::export(rng = false)]]
Rcpp::List core_project(const Rcpp::List& source, const Rcpp::List& constraints, double tolerance) {
  const sanov::Source model = glue::source(source);
  const sanov::Problem problem = glue::problem(constraints, model.network());
  const sanov::Vector log_p = sanov::padded_log_p(model, 0);
  sanov::Monitor monitor(glue::poll(R_NilValue));
  const sanov::Atlas atlas(problem, {tolerance}, log_p, monitor);
  sanov::Projector projector(atlas);
  const sanov::Status status = projector.solve(log_p, true);
  const bool solved = sanov::is_solved(status);
  return Rcpp::List::create(
      Rcpp::Named("divergence") = solved ? projector.divergence() : R_PosInf,
      Rcpp::Named("distribution") =
          solved ? glue::numeric(projector.mass()) : Rcpp::NumericVector(problem.h.rows(), NA_REAL),
      Rcpp::Named("multipliers") = solved ? glue::numeric(projector.multipliers())
                                          : Rcpp::NumericVector(problem.h.cols(), NA_REAL),
      Rcpp::Named("status") = static_cast<int>(status));
}
