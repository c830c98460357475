// What the tests of fit ask of described terms.
#include "core/likelihood/cells.h"
#include "core/likelihood/order_scores.h"
#include "core/posterior/fit.h"
#include "core/posterior/refine.h"
#include "glue_fit.h"
#include "glue_summary.h"

namespace {

using Rcpp::Named;

// NULL if it is empty.
Rcpp::RObject optional(const sanov::Vector& x) {
  return x.size() > 0 ? Rcpp::RObject(glue::numeric(x)) : Rcpp::RObject();
}

Rcpp::List graph(const sanov::Network& network) {
  Rcpp::IntegerVector from(network.cells());
  Rcpp::IntegerVector to(network.cells());
  network.for_each_cell(
      [&](sanov::Index cell, sanov::Index, sanov::Index source, sanov::Index target) {
        from[cell] = static_cast<int>(source + 1);
        to[cell] = static_cast<int>(target + 1);
      });
  return Rcpp::List::create(Named("states") = static_cast<int>(network.nodes), Named("from") = from,
                            Named("to") = to);
}

}  // namespace

// A row for each value and a column for each term.
// [[Rcpp::export(rng = false)]]
SEXP core_term_divergences(SEXP model, SEXP terms, SEXP thetas, int level, SEXP options) {
  const glue::Context context(model, options, R_NilValue);
  return glue::or_failure([&] {
    const sanov::Terms all = glue::terms(terms, context);
    const sanov::Route route(glue::thetas(thetas));
    sanov::Matrix table(route.size(), sanov::length(all));
    for (sanov::Index i = 0; i < table.cols(); ++i) {
      const std::vector<sanov::Outcome> outcomes =
          sanov::sweep(*all[i], route, sanov::Effort::kDivergence, level, context.resources());
      for (sanov::Index j = 0; j < table.rows(); ++j) {
        if (outcomes[j].status == sanov::Status::kUnverified) {
          throw sanov::Unverified(route.thetas.col(j));
        }
        table(j, i) = outcomes[j].divergence;
      }
    }
    return Rcpp::List::create(Named("divergence") = glue::matrix(table));
  });
}

// The local minimum of the sum of sizes * D from each row of `thetas`, whose places in the `ranges`
// are the rows of `u`. The matrices of the result have a column for each.
// [[Rcpp::export(rng = false)]]
SEXP core_least_distances(SEXP model, SEXP terms, const std::vector<double>& sizes, SEXP thetas,
                          SEXP ranges, SEXP u, double margin, SEXP options) {
  const glue::Context context(model, options, R_NilValue);
  const sanov::ParameterMap map = glue::parameter_map(thetas, ranges);
  sanov::Points starts{glue::thetas(u), sanov::Indices(map.rows.cols())};
  std::iota(starts.row.begin(), starts.row.end(), 0);
  return glue::or_failure([&] {
    const sanov::Terms all = glue::terms(terms, context);
    const sanov::Minima minima =
        sanov::least_distances(all, sizes, map, starts, margin, context.resources());
    sanov::Vector distance(starts.u.cols());
    sanov::Matrix is_interior = starts.u;
    sanov::Matrix step = starts.u;
    for (sanov::Index j = 0; j < distance.size(); ++j) {
      const sanov::Maximum& maximum = minima.maxima[j];
      distance[j] = -maximum.value.log_likelihood;
      for (sanov::Index i = 0; i < step.rows(); ++i) {
        starts.u(i, j) = maximum.u[i];
        is_interior(i, j) = maximum.is_interior[i];
        step(i, j) = maximum.step[i];
      }
    }
    const bool is_relative = std::any_of(
        all.begin(), all.end(), [](const auto& term) { return term->traits().is_relative; });
    return Rcpp::List::create(
        Named("distance") = glue::numeric(distance), Named("u") = glue::matrix(starts.u),
        Named("interior") = glue::matrix(is_interior), Named("step") = glue::matrix(step),
        Named("level") = minima.level, Named("has_converged") = minima.has_converged,
        Named("is_relative") = is_relative);
  });
}

// The fields of a term's Cells, or NULL if it has none.
// [[Rcpp::export(rng = false)]]
SEXP core_term_cells(SEXP model, SEXP description, SEXP thetas, int level, SEXP options) {
  const glue::Context context(model, options, R_NilValue);
  sanov::Cells cells;
  if (!glue::term(description, context)->cells(glue::thetas(thetas), level, cells)) {
    return R_NilValue;
  }
  Rcpp::IntegerVector group(sanov::length(cells.group));
  std::transform(cells.group.begin(), cells.group.end(), group.begin(), [](sanov::Index index) {
    return index < 0 ? NA_INTEGER : static_cast<int>(index + 1);
  });
  return Rcpp::List::create(
      Named("graph") = graph(cells.network), Named("are_nodes") = cells.are_nodes,
      Named("log_p") = glue::matrix(cells.log_p), Named("h") = glue::matrix(cells.h),
      Named("lower") = glue::numeric(cells.lower), Named("upper") = glue::numeric(cells.upper),
      Named("finishes") = optional(cells.ends.finishes), Named("sequences") = cells.ends.unknown,
      Named("forget") = cells.ends.forget, Named("nearest") = optional(cells.nearest),
      Named("group") = group, Named("share") = optional(cells.share));
}

// [[Rcpp::export(rng = false)]]
bool core_can_be_scored(SEXP figures, double lower, double upper) {
  return sanov::can_be_scored(glue::summary(figures), {lower, upper, false, {}});
}

// A column of `scores` for each value, and the `rounding` variance at the first.
// [[Rcpp::export(rng = false)]]
SEXP core_scores(SEXP model, SEXP figures, SEXP thetas, SEXP options) {
  const glue::Context context(model, options, R_NilValue);
  const sanov::Summary summary = glue::summary(figures);
  const sanov::ScoreTerm term(context.family, summary);
  const sanov::Matrix values = glue::thetas(thetas);
  sanov::Matrix scores(sanov::length(summary.order), values.cols());
  for (sanov::Index j = 0; j < values.cols(); ++j) {
    scores.col(j) = term.scores(values.data() + j * values.rows());
  }
  return Rcpp::List::create(Named("scores") = glue::matrix(scores),
                            Named("rounding") = term.rounding_variance(values.data()));
}
