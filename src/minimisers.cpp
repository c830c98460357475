#include "core/sweep.h"
#include "glue.h"

// The minimising distribution for each of a source's values, as a column; NA where there is none.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_minimisers(const Rcpp::List& source, const Rcpp::List& constraints,
                                    double tolerance) {
  const sanov::Source model = glue::source(source);
  const sanov::Problem problem = glue::problem(constraints, model.network());
  sanov::Monitor monitor(glue::poll(R_NilValue));
  const sanov::Atlas atlas(problem, {tolerance}, sanov::padded_log_p(model, 0), monitor);
  sanov::Projector projector(atlas);
  const sanov::Index cells = model.network().cells();
  Rcpp::NumericMatrix masses(static_cast<int>(cells), static_cast<int>(model.values()));
  masses.fill(NA_REAL);
  for (sanov::Index value = 0; value < model.values(); ++value) {
    const sanov::Vector log_p = sanov::padded_log_p(model, value);
    if (!sanov::is_solved(projector.solve(log_p, true))) continue;
    Eigen::Map<sanov::Vector>(masses.begin() + value * cells, cells) = projector.mass();
  }
  return masses;
}
