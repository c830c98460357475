// Chains on a range, from the descriptions that R's path_term() and chain_term() make.
#include "glue_chain.h"

#include "core/likelihood/chain.h"
#include "core/likelihood/chain_tails.h"
#include "core/quadrature/user_transition.h"
#include "glue_family.h"
#include "glue_term.h"

namespace glue {
namespace {

namespace chain = sanov::chain;
using chain::Doubles;

Doubles doubles(SEXP x) { return Rcpp::as<Doubles>(x); }

std::vector<Doubles> rows_of(SEXP matrix) {
  const sanov::MatrixView view = matrix_view(matrix);
  std::vector<Doubles> rows(view.rows(), Doubles(view.cols()));
  for (sanov::Index i = 0; i < view.rows(); ++i) {
    for (sanov::Index j = 0; j < view.cols(); ++j) rows[i][j] = view(i, j);
  }
  return rows;
}

chain::StepStatistic step_statistic(const Rcpp::List& part) {
  if (SEXP anchors = field(part, "anchors"); anchors != R_NilValue) {
    return chain::log_ratios(transition(part["transition"]), rows_of(anchors),
                             doubles(part["coefficients"]));
  }
  return chain::user_statistic(Rf_xlength(part["lower"]),
                               [call = Rcpp::Function(part["values"])](const chain::Steps& steps) {
                                 return doubles(call(steps.from, steps.to));
                               });
}

chain::Sketch sketch(const Rcpp::List& description) {
  chain::Sketch known;
  std::vector<chain::StepStatistic> parts;
  for (const Rcpp::List part : Rcpp::List(description["parts"])) {
    parts.push_back(step_statistic(part));
    for (const double bound : doubles(part["lower"])) known.lower.push_back(bound);
    for (const double bound : doubles(part["upper"])) known.upper.push_back(bound);
  }
  known.statistic = chain::join(parts);
  known.n = Rcpp::as<double>(description["n"]);
  known.forget = Rcpp::as<double>(description["forget"]);
  known.ends = doubles(description["ends"]);
  known.net = doubles(description["net"]);
  known.finishes = doubles(description["finishes"]);
  known.has_rounded_ends = Rcpp::as<bool>(description["is_rounded"]);
  known.unknown_ends = Rcpp::as<double>(description["unknown"]);
  return known;
}

}  // namespace

chain::TransitionPointer transition(const Rcpp::List& description) {
  const Doubles range = doubles(description["range"]);
  const sanov::Support support{range[0], range[1], false, {}};
  if (SEXP noise = field(description, "noise"); noise != R_NilValue) {
    return chain::autoregression(family(noise), support);
  }
  const auto log_kernel = [call = Rcpp::Function(description["log_kernel"]),
                           size = Rcpp::as<int>(description["parameters"])](
                              const chain::Steps& steps, const double* theta) {
    return doubles(call(steps.from, steps.to, Doubles(theta, theta + size)));
  };
  return chain::user_transition(log_kernel, support);
}

sanov::TermPointer path_term(const Rcpp::List& description, const Context& /*context*/) {
  return chain::path_term(transition(description["transition"]),
                          {doubles(description["from"]), doubles(description["to"])},
                          doubles(description["weights"]));
}

sanov::TermPointer chain_term(const Rcpp::List& description, const Context& context) {
  const Rcpp::List examples = description["examples"];
  return chain::sketch_term(transition(description["transition"]), sketch(description),
                            {rows_of(examples["thetas"]), rows_of(examples["anchors"]),
                             doubles(examples["lower"]), doubles(examples["upper"])},
                            context.settings.saddlepoint, context.monitor);
}

}  // namespace glue

// The first component of a chain's term that has no mean at any of its examples, from 1, or else 0.
// [[Rcpp::export(rng = false)]]
int core_component_without_mean(const Rcpp::List& term) {
  const sanov::chain::TransitionPointer chain = glue::transition(term["transition"]);
  const sanov::chain::Sketch sketch = glue::sketch(term);
  std::optional<std::size_t> found;
  for (const auto& theta : glue::rows_of(Rcpp::List(term["examples"])["thetas"])) {
    found = sanov::chain::component_without_mean(*chain, sketch, theta.data());
    if (!found) break;
  }
  return found ? static_cast<int>(*found) + 1 : 0;
}

// A row for each step, and a column for each row of `thetas`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_step_densities(const Rcpp::List& transition, std::vector<double> from,
                                        std::vector<double> to, SEXP thetas) {
  const sanov::chain::TransitionPointer chain = glue::transition(transition);
  const sanov::chain::Steps steps{std::move(from), std::move(to)};
  Rcpp::NumericMatrix table(static_cast<int>(steps.size()), Rf_nrows(thetas));
  double* column = table.begin();
  for (const std::vector<double>& theta : glue::rows_of(thetas)) {
    if (steps.size() == 0) break;
    const std::vector<double> values = chain->log_density(steps, theta.data());
    column = std::copy(values.begin(), values.end(), column);
    Rcpp::checkUserInterrupt();
  }
  return table;
}
