// Fits of models whose parameters follow formulas: see R/fit-regression.R.
#include "core/regression/regression.h"

#include "glue_fit.h"
#include "glue_posterior.h"

namespace {

sanov::regression::Covariates covariates(const Rcpp::List& given) {
  return {glue::matrix_view(given["values"]).transpose(), glue::indices(given["owner"])};
}

sanov::Indices counts(const Rcpp::IntegerVector& given) { return {given.begin(), given.end()}; }

}  // namespace

// `design` has the fields of Design and the `term` of each group. `predictors` is a data frame with
// a row for each, and `typical` a value of theta. The result is empty if the sampler has nowhere to
// start.
// [[Rcpp::export(rng = false)]]
SEXP core_regress(SEXP model, SEXP terms, const Rcpp::List& design, const Rcpp::List& predictors,
                  SEXP typical, bool is_piloted, SEXP options, SEXP tick) {
  namespace regression = sanov::regression;
  const glue::Context context(model, options, tick);
  regression::Problem problem;
  problem.design = {glue::matrix_view(design["offsets"]).transpose(), covariates(design["fixed"]),
                    covariates(design["varying"]), counts(design["blocks"]),
                    glue::indices(design["cluster_of"])};
  const sanov::Terms distinct = glue::terms(terms, context);
  for (const sanov::Index i : glue::indices(design["term"])) problem.terms.push_back(distinct[i]);
  problem.parameters = {glue::vector_view(typical), glue::indices(predictors["place"]), {}};
  problem.is_piloted = is_piloted;
  const sanov::Indices links = glue::indices(predictors["link"]);
  const sanov::Indices scales = glue::indices(predictors["scale"]);
  for (sanov::Index k = 0; k < sanov::length(links); ++k) {
    const auto number = [&](const char* name) { return glue::vector_view(predictors[name])[k]; };
    problem.parameters.links.push_back(
        {static_cast<regression::Link::Kind>(links[k]), number("lower"), number("upper")});
    problem.priors.push_back({number("centre"), number("width"), number("unit"), scales[k]});
  }
  sanov::Random random(glue::random_seed());
  return glue::or_failure([&] {
    const std::optional<regression::Result> result =
        regression::sample(std::move(problem), random, context.resources());
    if (!result) return Rcpp::List();
    sanov::Matrix priors(sanov::length(links), 3);
    for (sanov::Index k = 0; k < priors.rows(); ++k) {
      priors.row(k) << result->priors[k].centre, result->priors[k].width, result->priors[k].unit;
    }
    return Rcpp::List::create(
        Rcpp::Named("sampled") = glue::draws(result->draws),
        Rcpp::Named("states") = glue::matrix(result->states),
        Rcpp::Named("priors") = glue::matrix(priors), Rcpp::Named("error") = result->error,
        Rcpp::Named("rough_groups") = static_cast<double>(result->rough_groups));
  });
}

// The values of a parameter at some predictors. `link` counts from 1.
// [[Rcpp::export(rng = false)]]
SEXP core_link_values(const Rcpp::NumericVector& predictors, int link, double lower, double upper) {
  const sanov::regression::Link map{static_cast<sanov::regression::Link::Kind>(link - 1), lower,
                                    upper};
  Rcpp::NumericVector result = Rcpp::clone(predictors);
  for (double& each : result) each = map.value(each);
  return result;
}
