#include <algorithm>
#include <numeric>

#include "core/likelihood/sweep.h"
#include "glue.h"

namespace {

sanov::Extremes by_size(const sanov::Vector& squares, double sum) {
  sanov::Indices order(squares.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](sanov::Index a, sanov::Index b) { return squares[a] < squares[b]; });
  return {order, (squares.array() <= sum / 2).count()};
}

}  // namespace

// Projects each value with the first component replaced by the square of `points` about its own
// centre. `shift` is the minimising type's mean less that centre, `square` and `square_variance`
// are the component's moments, and with `extremes`, `log_term` is what they add to the log term.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_centred_projections(const Rcpp::List& source, const Rcpp::List& constraints,
                                    const Rcpp::NumericVector& points,
                                    const Rcpp::NumericVector& centres, double tolerance,
                                    bool extremes) {
  const sanov::Source model = glue::source(source);
  sanov::Matrix h = glue::matrix_view(constraints["h"]);
  const sanov::Problem given = glue::problem(constraints, model.network());
  sanov::Problem problem(given.network, {h.data(), h.rows(), h.cols()}, given.lower, given.upper,
                         given.n, given.ends, given.allowed);
  const sanov::Settings settings{tolerance, extremes && !given.extremes.order.empty()};
  sanov::Monitor monitor(glue::poll(R_NilValue));

  const auto values = static_cast<int>(centres.size());
  Rcpp::NumericVector divergence(values, R_PosInf);
  Rcpp::IntegerVector status(values);
  Rcpp::NumericVector shift(values, NA_REAL);
  Rcpp::NumericVector square(values, NA_REAL);
  Rcpp::NumericVector square_variance(values, NA_REAL);
  Rcpp::NumericVector log_term(values);
  Rcpp::NumericMatrix multipliers(values, static_cast<int>(h.cols()));
  for (int value = 0; value < values; ++value) {
    const sanov::Vector deviations = glue::vector_view(points).array() - centres[value];
    h.col(0) = deviations.cwiseAbs2();
    if (settings.saddlepoint) problem.extremes = by_size(h.col(0), given.n * given.upper[0]);
    const sanov::Vector log_p = sanov::padded_log_p(model, value);
    const sanov::Atlas atlas(problem, settings, log_p, monitor);
    sanov::Projector projector(atlas);
    const sanov::Status outcome = projector.solve(log_p, true);
    status[value] = static_cast<int>(outcome);
    if (!sanov::is_solved(outcome)) continue;
    const sanov::Vector mass = projector.mass();
    divergence[value] = projector.divergence();
    shift[value] = mass.dot(deviations);
    square[value] = mass.dot(h.col(0));
    square_variance[value] = mass.dot((h.col(0).array() - square[value]).square().matrix());
    if (settings.saddlepoint)
      log_term[value] = projector.saddlepoint_term() - projector.gaussian_term();
    const sanov::Vector found = projector.multipliers();
    for (int j = 0; j < multipliers.ncol(); ++j) multipliers(value, j) = found[j];
  }
  return Rcpp::List::create(Rcpp::Named("divergence") = divergence, Rcpp::Named("status") = status,
                            Rcpp::Named("shift") = shift, Rcpp::Named("square") = square,
                            Rcpp::Named("square_variance") = square_variance,
                            Rcpp::Named("log_term") = log_term,
                            Rcpp::Named("multipliers") = multipliers);
}
