#include "core/likelihood/sweep.h"

#include <memory>

#include "core/likelihood/shares.h"
#include "glue.h"

namespace {

Rcpp::List as_columns(const std::vector<sanov::Outcome>& outcomes) {
  const R_xlen_t size = sanov::length(outcomes);
  Rcpp::NumericVector divergence(size);
  Rcpp::NumericVector log_term(size);
  Rcpp::IntegerVector status(size);
  Rcpp::LogicalVector doubtful(size);
  Rcpp::IntegerVector rank(size);
  Rcpp::NumericVector log_cell(size);
  for (R_xlen_t i = 0; i < size; ++i) {
    divergence[i] = outcomes[i].divergence;
    log_term[i] = outcomes[i].log_term;
    status[i] = static_cast<int>(outcomes[i].status);
    doubtful[i] = static_cast<int>(outcomes[i].doubtful);
    rank[i] = static_cast<int>(outcomes[i].rank);
    log_cell[i] = outcomes[i].log_cell;
  }
  return Rcpp::List::create(Rcpp::Named("divergence") = divergence,
                            Rcpp::Named("log_term") = log_term, Rcpp::Named("status") = status,
                            Rcpp::Named("doubtful") = doubtful, Rcpp::Named("rank") = rank,
                            Rcpp::Named("log_cell") = log_cell);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_sweep(const Rcpp::List& source, const Rcpp::List& constraints,
                      const Rcpp::NumericMatrix& coordinates, const Rcpp::List& options,
                      SEXP tick) {
  const sanov::Source model = glue::source(source);
  if (model.values() == 0) return as_columns({});
  sanov::Monitor monitor(glue::poll(tick));
  const auto run = [&](const std::function<sanov::TableEvaluator()>& new_evaluator) {
    return as_columns(sanov::sweep(model, glue::matrix_view(coordinates),
                                   Rcpp::as<int>(options["threads"]), monitor, new_evaluator));
  };

  if (constraints.containsElementNamed("share")) {
    const sanov::Shares shares(model.network(), glue::indices(constraints["group"]),
                               glue::vector_view(constraints["share"]),
                               glue::allowed(constraints, model.network().cells()));
    return run([&] { return [&](const sanov::Vector& log_p, bool) { return shares(log_p); }; });
  }
  const sanov::Problem problem = glue::problem(constraints, model.network());
  const sanov::Settings settings{
      Rcpp::as<double>(options["tolerance"]), Rcpp::as<bool>(options["saddlepoint"]),
      Rcpp::as<bool>(options["routes"]), Rcpp::as<int>(options["settling"])};
  const sanov::Atlas atlas(problem, settings, sanov::padded_log_p(model, model.values() / 2),
                           monitor);
  return run([&] {
    return [likelihood = std::make_shared<sanov::Likelihood>(atlas)](
               const sanov::Vector& log_p, bool turning) { return (*likelihood)(log_p, turning); };
  });
}
