// The entry points for a free transition matrix. R has a row for each matrix, and a column for each
// cell of `graph`.
#include <algorithm>
#include <utility>

#include "core/transitions/augmentation.h"
#include "core/transitions/dirichlet.h"
#include "core/transitions/long_run.h"
#include "core/transitions/matrix_density.h"
#include "core/transitions/period_saddlepoint.h"
#include "glue_fit.h"
#include "glue_posterior.h"

namespace {

// `counts` has `before` and `after`, with a column for each period. Stops at an impossible one.
sanov::Periods possible_periods(const sanov::Network& network, const Rcpp::List& counts) {
  const sanov::MatrixView before = glue::matrix_view(counts["before"]);
  const sanov::MatrixView after = glue::matrix_view(counts["after"]);
  sanov::Periods periods;
  for (sanov::Index t = 0; t < before.cols(); ++t) {
    Rcpp::checkUserInterrupt();
    auto period = sanov::make_period(network, before.col(t), after.col(t));
    if (!period) break;
    periods.push_back(std::move(*period));
  }
  return periods;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_possible_periods(SEXP graph, SEXP counts) {
  return Rcpp::wrap(
      static_cast<double>(possible_periods(glue::graph_network(graph), counts).size()));
}

// For each period at the matrix `p`: n * D, and the variance of each count that is free.
// [[Rcpp::export(rng = false)]]
SEXP core_period_saddlepoints(SEXP graph, SEXP counts, SEXP p) {
  const sanov::Network network = glue::graph_network(graph);
  const sanov::Periods periods = possible_periods(network, counts);
  sanov::PeriodSaddlepoint saddlepoint(network);
  sanov::Vector distance = sanov::Vector::Constant(sanov::length(periods), NA_REAL);
  sanov::Vector log_likelihood = distance;
  sanov::Vector score = sanov::Vector::Zero(network.cells());
  sanov::Matrix variance = sanov::Matrix::Constant(network.nodes, distance.size(), NA_REAL);
  for (sanov::Index t = 0; t < distance.size(); ++t) {
    if (!saddlepoint.solve(periods[t], glue::vector_view(p))) continue;
    distance[t] = saddlepoint.distance();
    log_likelihood[t] = saddlepoint.log_likelihood(periods[t], score);
    variance.col(t) = (periods[t].is_free.array() > 0).select(saddlepoint.variances(), NA_REAL);
  }
  return Rcpp::List::create(Rcpp::Named("distance") = glue::numeric(distance),
                            Rcpp::Named("variance") = glue::matrix(variance),
                            Rcpp::Named("log_likelihood") = glue::numeric(log_likelihood),
                            Rcpp::Named("score") = glue::numeric(score));
}

// `model` has the `graph`, the `concentration` and a `typical` matrix. With `augments`, the tables
// behind the `counts` are sampled too, and there must be no `terms`.
// [[Rcpp::export(rng = false)]]
SEXP core_sample_matrix(SEXP model, SEXP counts, SEXP terms, bool augments, SEXP options,
                        SEXP tick) {
  glue::Context context(model, options, tick);
  sanov::MatrixKnowledge known;
  known.network = glue::graph_network(context.model["graph"]);
  context.cells = sanov::free_matrix_model(known.network);
  known.concentration = glue::vector_view(context.model["concentration"]);
  known.periods = possible_periods(known.network, counts);
  known.terms = glue::terms(terms, context);
  known.settings.tolerance = context.settings.tolerance;
  for (const Rcpp::List term : Rcpp::List(terms)) {
    known.problems.push_back(glue::problem(term, known.network));
  }
  sanov::Random random(glue::random_seed());
  return glue::or_failure([&] {
    const sanov::Draws draws =
        augments ? sanov::sample_with_tables(known.network, known.concentration, known.periods,
                                             random, context.resources())
                 : sanov::sample_matrix(known, random, context.resources());
    return glue::draws(draws);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_dirichlet_draws(SEXP graph, SEXP concentration, int count) {
  const sanov::Network network = glue::graph_network(graph);
  const sanov::Vector shapes = glue::vector_view(concentration);
  sanov::Random random(glue::random_seed());
  Rcpp::NumericMatrix result(count, static_cast<int>(network.cells()));
  Eigen::Map<sanov::Matrix> draws(result.begin(), count, network.cells());
  for (int i = 0; i < count; ++i) {
    Rcpp::checkUserInterrupt();
    draws.row(i) = sanov::draw_dirichlet(network, shapes, random);
  }
  return result;
}

// By state, the number of its closed class, or 0 if it is transient.
// [[Rcpp::export(rng = false)]]
SEXP core_closed_classes(SEXP graph) {
  const sanov::Network network = glue::graph_network(graph);
  const sanov::LongRun long_run(network);
  Rcpp::IntegerVector classes(network.nodes);
  std::transform(long_run.classes().begin(), long_run.classes().end(), classes.begin(),
                 [](sanov::Index number) { return static_cast<int>(number + 1); });
  return classes;
}

// For each row of `p`, the stationary shares or else the absorption probabilities.
// [[Rcpp::export(rng = false)]]
SEXP core_long_run(SEXP graph, SEXP p, bool is_stationary) {
  const sanov::Network network = glue::graph_network(graph);
  const sanov::LongRun long_run(network);
  const sanov::MatrixView rows = glue::matrix_view(p);
  sanov::Matrix result;
  for (sanov::Index i = 0; i < rows.rows(); ++i) {
    Rcpp::checkUserInterrupt();
    const sanov::Vector cells = rows.row(i);
    const sanov::Matrix each =
        is_stationary ? sanov::Matrix(long_run.stationary(cells)) : long_run.absorption(cells);
    result.resize(rows.rows(), each.size());
    result.row(i) = sanov::VectorView(each.data(), each.size());
  }
  return glue::matrix(result);
}

// The R-hat and the effective size of draws with a column for each chain.
// [[Rcpp::export(rng = false)]]
SEXP core_mixing(SEXP draws) {
  const sanov::Mixing mixing = sanov::mixing(glue::matrix_view(draws));
  return Rcpp::NumericVector::create(mixing.r_hat, mixing.effective_size);
}
