// Fits of many studies. `describe` is an R function from a study's number to its terms, or to none
// if it is to be passed over. `seeds` has a number for each study's sampler.
#include "core/posterior/studies.h"

#include <optional>
#include <utility>

#include "core/likelihood/order_scores.h"
#include "core/posterior/estimates.h"
#include "glue_family.h"
#include "glue_fit.h"
#include "glue_summary.h"

namespace {

using Rcpp::Named;
using sanov::Index;

// Fits one study, coarsely or not.
using FitStudy = std::function<glue::FitResult(bool is_coarse)>;

// With this many parameters, a coarse fit saves enough to be tried first.
constexpr Index kWorthCoarse = 3;

// Calls prepare(study, descriptions) on the main thread, and finish(study, terms, fit) on any.
void fit_each(const glue::Context& context, const glue::Fitter& fitter, SEXP describe,
              const std::vector<double>& seeds,
              const std::function<void(Index, const Rcpp::List&)>& prepare,
              const std::function<void(Index, const sanov::Terms&, const FitStudy&)>& finish) {
  const Rcpp::Function call(describe);
  Rcpp::List kept(sanov::length(seeds));
  sanov::Mask is_described(seeds.size());
  sanov::for_each_study(
      kept.size(),
      [&](Index study) {
        const Rcpp::List descriptions = call(static_cast<int>(study + 1));
        kept[study] = descriptions;
        is_described[study] = descriptions.size() > 0 ? 1 : 0;
        if (descriptions.size() > 0) prepare(study, descriptions);
        return glue::terms(descriptions, context);
      },
      [&](Index study, const sanov::Terms& terms, const sanov::Resources& resources) {
        const auto seed = [&] { return static_cast<std::uint64_t>(seeds[study]); };
        if (is_described[study] == 0) return;
        finish(study, terms,
               [&](bool is_coarse) { return fitter(terms, seed, resources, is_coarse); });
      },
      context.resources());
}

}  // namespace

// A list of what core_fit() would give.
// [[Rcpp::export(rng = false)]]
SEXP core_fit_each(SEXP model, SEXP describe, const std::vector<double>& seeds, SEXP plan,
                   SEXP options, SEXP tick) {
  const glue::Context context(model, options, tick);
  std::vector<glue::FitResult> results(seeds.size());
  fit_each(
      context, glue::Fitter(plan), describe, seeds, [](Index, const Rcpp::List&) {},
      [&](Index study, const sanov::Terms&, const FitStudy& fit) { results[study] = fit(false); });
  Rcpp::List lists(sanov::length(results));
  for (Index i = 0; i < lists.size(); ++i) {
    const glue::FitResult result = std::exchange(results[i], {});
    if (result.on_grid || result.on_ranges || result.failure) lists[i] = result.as_list();
  }
  return lists;
}

// Only the fields of Estimates and the `best` parameters, for studies of one sample each and a
// model with no grid.
// [[Rcpp::export(rng = false)]]
SEXP core_estimate_each(SEXP model, SEXP describe, const std::vector<double>& seeds, SEXP plan,
                        const Rcpp::List& estimands, SEXP options, SEXP tick) {
  const glue::Context context(model, options, tick);
  const glue::Fitter fitter(plan);
  sanov::Estimates out(
      sanov::length(seeds), sanov::length(fitter.map().ranges),
      {Rcpp::as<std::vector<double>>(estimands["probs"]),
       Rcpp::as<std::vector<double>>(estimands["outline"]), context.family,
       glue::quantities(estimands["derived"]), Rcpp::as<int>(estimands["points"])});
  std::vector<std::optional<sanov::ScoreTerm>> scored(seeds.size());
  sanov::Mask has_shares(seeds.size());
  sanov::Matrix bests = sanov::Matrix::Zero(fitter.map().rows.rows(), sanov::length(seeds));
  const auto prepare = [&](Index study, const Rcpp::List& descriptions) {
    const Rcpp::List description = descriptions[0];
    has_shares[study] = glue::field(description, "share") != R_NilValue ? 1 : 0;
    if (glue::field(description, "freedom") == R_NilValue) return;
    const sanov::Summary summary = glue::summary(description);
    if (sanov::can_be_scored(summary, context.family->traits().support)) {
      scored[study].emplace(context.family, summary);
    }
  };
  const auto record = [&](Index study, const sanov::Terms& terms, const FitStudy& fit,
                          bool is_coarse) {
    const glue::FitResult result = fit(is_coarse);
    if (result.failure || result.on_ranges->posterior.is_sampled) return false;
    const std::optional<sanov::Vector> best = out.record(study, *result.on_ranges, is_coarse);
    if (!best) return false;
    bests.col(study) = *best;
    if (has_shares[study] != 0)
      out.record_shares(study, terms, *result.on_ranges, *best, {context.monitor, 1, false});
    if (scored[study]) {
      const sanov::Vector scores = scored[study]->scores(best->data());
      out.score_deviance[study] = scores.squaredNorm();
      out.score_count[study] = static_cast<double>(scores.size());
    }
    return true;
  };
  const auto finish = [&](Index study, const sanov::Terms& terms, const FitStudy& fit) {
    const bool tries_coarse = sanov::length(fitter.map().ranges) >= kWorthCoarse;
    if (terms.empty() || (tries_coarse && record(study, terms, fit, true))) return;
    record(study, terms, fit, false);
  };
  fit_each(context, fitter, describe, seeds, prepare, finish);

  Rcpp::List positions(sanov::length(out.positions));
  for (Index i = 0; i < positions.size(); ++i) positions[i] = glue::matrix(out.positions[i]);
  return Rcpp::List::create(Named("quantiles") = glue::matrix(out.quantiles),
                            Named("positions") = positions, Named("best") = glue::matrix(bests),
                            Named("divergence") = glue::numeric(out.divergence),
                            Named("log_evidence") = glue::numeric(out.log_evidence),
                            Named("deviance") = glue::numeric(out.deviance),
                            Named("freedom") = glue::numeric(out.freedom),
                            Named("full_groups") = glue::numeric(out.full_groups),
                            Named("score_deviance") = glue::numeric(out.score_deviance),
                            Named("score_count") = glue::numeric(out.score_count));
}

// Each of the `members` has a column for each study, with `size` quantiles of one quantity after
// another. `log_weights` has a row for each study. The result has a column for each quantity.
// [[Rcpp::export(rng = false)]]
SEXP core_mixed_quantiles(const Rcpp::List& members, SEXP log_weights, int size,
                          const std::vector<double>& probabilities) {
  const sanov::MatrixView weights = glue::matrix_view(log_weights);
  const Index each = Rf_nrows(members[0]) / size;
  sanov::Matrix result(sanov::length(probabilities), each * weights.rows());
  for (Index column = 0; column < result.cols(); ++column) {
    std::vector<const double*> parts;
    for (SEXP member : members) parts.push_back(glue::matrix_view(member).data() + column * size);
    const std::vector<double> mixed =
        sanov::mixed_quantiles(parts, size, weights.row(column / each).transpose(), probabilities);
    std::copy(mixed.begin(), mixed.end(), result.col(column).data());
  }
  return glue::matrix(result);
}
