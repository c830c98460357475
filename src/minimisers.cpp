#include "core/likelihood/sweep.h"
#include "glue.h"

namespace {

// What `read` takes from each value's projection, as a column; NA where there is none.
template <typename Read>
Rcpp::NumericMatrix project_each(const Rcpp::List& source, const Rcpp::List& constraints,
                                 double tolerance, sanov::Index size, Read read) {
  const sanov::Source model = glue::source(source);
  const sanov::Problem problem = glue::problem(constraints, model.network());
  sanov::Monitor monitor(glue::poll(R_NilValue));
  const sanov::Atlas atlas(problem, {tolerance}, sanov::padded_log_p(model, 0), monitor);
  sanov::Projector projector(atlas);
  Rcpp::NumericMatrix result(static_cast<int>(size), static_cast<int>(model.values()));
  result.fill(NA_REAL);
  for (sanov::Index value = 0; value < model.values(); ++value) {
    const sanov::Vector log_p = sanov::padded_log_p(model, value);
    if (!sanov::is_solved(projector.solve(log_p, true))) continue;
    Eigen::Map<sanov::Vector>(result.begin() + value * size, size) = read(projector);
  }
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_minimisers(const Rcpp::List& source, const Rcpp::List& constraints,
                                    double tolerance) {
  return project_each(source, constraints, tolerance, glue::matrix_view(constraints["h"]).rows(),
                      [](sanov::Projector& projector) { return projector.mass(); });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_multipliers(const Rcpp::List& source, const Rcpp::List& constraints,
                                     double tolerance) {
  return project_each(source, constraints, tolerance, glue::matrix_view(constraints["h"]).cols(),
                      [](sanov::Projector& projector) { return projector.multipliers(); });
}
