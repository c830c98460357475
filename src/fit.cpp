// The entries that evaluate or fit described terms. A result that has `failure` has nothing else.
#include "core/posterior/grid.h"
#include "core/posterior/refine.h"
#include "glue_term.h"

namespace {

using Rcpp::Named;

// `coordinates` are NULL, unless the parameters in the core say nothing of which values are near.
sanov::Route route(SEXP thetas, SEXP coordinates) {
  if (coordinates == R_NilValue) return sanov::Route(glue::thetas(thetas));
  return {glue::thetas(thetas), glue::matrix_view(coordinates)};
}

Rcpp::IntegerVector codes(const std::vector<sanov::Status>& status) {
  Rcpp::IntegerVector result(sanov::length(status));
  std::transform(status.begin(), status.end(), result.begin(),
                 [](sanov::Status each) { return static_cast<int>(each); });
  return result;
}

Rcpp::List or_failure(const std::function<Rcpp::List()>& work) {
  try {
    return work();
  } catch (const sanov::Unverified& failure) {
    return Rcpp::List::create(Named("failure") = "unverified_theta",
                              Named("theta") = glue::numeric(failure.theta));
  } catch (const sanov::NotConverged&) {
    return Rcpp::List::create(Named("failure") = "not_converged");
  }
}

}  // namespace

// One term's outcomes in full, whatever their status.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_evaluate(const Rcpp::List& model, const Rcpp::List& description, SEXP thetas,
                         int level, const Rcpp::List& options) {
  const glue::Context context(model, options, R_NilValue);
  const sanov::TermPointer term = glue::term(description, context);
  const std::vector<sanov::Outcome> outcomes = sanov::sweep(
      *term, route(thetas, R_NilValue), sanov::Effort::kFull, level, context.resources());
  const auto column = [&](const std::function<double(const sanov::Outcome&)>& read) {
    Rcpp::NumericVector values(sanov::length(outcomes));
    std::transform(outcomes.begin(), outcomes.end(), values.begin(), read);
    return values;
  };
  return Rcpp::List::create(
      Named("divergence") = column(&sanov::Outcome::divergence),
      Named("log_term") = column(&sanov::Outcome::log_term),
      Named("status") = column([](const auto& each) { return static_cast<int>(each.status); }),
      Named("error") = column(&sanov::Outcome::error),
      Named("rank") = column(&sanov::Outcome::rank),
      Named("log_cell") = column(&sanov::Outcome::log_cell),
      Named("log_constant") = term->traits().log_constant);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_divergence(const Rcpp::List& model, const Rcpp::List& terms, SEXP thetas,
                           SEXP coordinates, const Rcpp::List& options, SEXP tick) {
  const glue::Context context(model, options, tick);
  return or_failure([&] {
    const sanov::Divergences result = sanov::divergences(
        glue::terms(terms, context), route(thetas, coordinates), context.resources());
    return Rcpp::List::create(Named("divergence") = result.divergence);
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_grid(const Rcpp::List& model, const Rcpp::List& terms, SEXP thetas,
                         SEXP coordinates, SEXP log_prior, const Rcpp::List& options, SEXP tick) {
  const glue::Context context(model, options, tick);
  return or_failure([&] {
    const sanov::GridFit fit =
        sanov::fit_grid(glue::terms(terms, context), route(thetas, coordinates),
                        glue::vector_view(log_prior), context.resources());
    return Rcpp::List::create(Named("divergence") = fit.divergence,
                              Named("status") = codes(fit.status), Named("least") = fit.least,
                              Named("log_likelihood") = fit.log_likelihood,
                              Named("posterior") = fit.weight,
                              Named("log_evidence") = fit.log_evidence, Named("error") = fit.error);
  });
}
