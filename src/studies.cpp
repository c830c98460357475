// Fits of many studies. `describe` is an R function from a study's number to its terms, and `seeds`
// has a number for each study's sampler.
#include "core/posterior/studies.h"

#include <optional>
#include <utility>

#include "core/likelihood/order_scores.h"
#include "core/posterior/estimates.h"
#include "glue_fit.h"
#include "glue_summary.h"

namespace {

using Rcpp::Named;
using sanov::Index;

// Calls prepare(study, descriptions) on the main thread, and finish(study, terms, result) on any.
void fit_each(const glue::Context& context, const glue::Fitter& fitter, SEXP describe,
              const std::vector<double>& seeds,
              const std::function<void(Index, const Rcpp::List&)>& prepare,
              const std::function<void(Index, const sanov::Terms&, glue::FitResult)>& finish) {
  const Rcpp::Function call(describe);
  Rcpp::List kept(sanov::length(seeds));
  sanov::for_each_study(
      kept.size(),
      [&](Index study) {
        const Rcpp::List descriptions = call(static_cast<int>(study + 1));
        kept[study] = descriptions;
        prepare(study, descriptions);
        return glue::terms(descriptions, context);
      },
      [&](Index study, const sanov::Terms& terms, const sanov::Resources& resources) {
        const auto seed = [&] { return static_cast<std::uint64_t>(seeds[study]); };
        finish(study, terms, fitter(terms, seed, resources));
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
      [&](Index study, const sanov::Terms&, glue::FitResult result) {
        results[study] = std::move(result);
      });
  Rcpp::List lists(sanov::length(results));
  for (Index i = 0; i < lists.size(); ++i) lists[i] = std::exchange(results[i], {}).as_list();
  return lists;
}

// Only the fields of Estimates, for studies of one sample each and a model with no grid.
// [[Rcpp::export(rng = false)]]
SEXP core_estimate_each(SEXP model, SEXP describe, const std::vector<double>& seeds, SEXP plan,
                        const std::vector<double>& probabilities, SEXP options, SEXP tick) {
  const glue::Context context(model, options, tick);
  const glue::Fitter fitter(plan);
  sanov::Estimates out(sanov::length(seeds), sanov::length(fitter.map().ranges),
                       sanov::length(probabilities));
  std::vector<std::optional<sanov::ScoreTerm>> scored(seeds.size());
  sanov::Mask has_shares(seeds.size());
  const auto prepare = [&](Index study, const Rcpp::List& descriptions) {
    const Rcpp::List description = descriptions[0];
    has_shares[study] = glue::field(description, "share") != R_NilValue ? 1 : 0;
    if (glue::field(description, "freedom") == R_NilValue) return;
    const sanov::Summary summary = glue::summary(description);
    if (sanov::can_be_scored(summary, context.family->traits().support)) {
      scored[study].emplace(context.family, summary);
    }
  };
  const auto finish = [&](Index study, const sanov::Terms& terms, const glue::FitResult& result) {
    if (result.failure || result.on_ranges->posterior.is_sampled) return;
    const sanov::Vector best =
        out.record(study, result.on_ranges->posterior, fitter.map(), probabilities);
    if (has_shares[study] != 0) {
      out.full_groups[study] = static_cast<double>(sanov::count_full_groups(*terms[0], best));
    }
    if (scored[study]) {
      const sanov::Vector scores = scored[study]->scores(best.data());
      out.score_deviance[study] = scores.squaredNorm();
      out.score_count[study] = static_cast<double>(scores.size());
    }
  };
  fit_each(context, fitter, describe, seeds, prepare, finish);

  Rcpp::List positions(sanov::length(out.positions));
  for (Index i = 0; i < positions.size(); ++i) positions[i] = glue::matrix(out.positions[i]);
  return Rcpp::List::create(Named("mean") = glue::matrix(out.mean),
                            Named("sd") = glue::matrix(out.sd), Named("positions") = positions,
                            Named("divergence") = glue::numeric(out.divergence),
                            Named("full_groups") = glue::numeric(out.full_groups),
                            Named("score_deviance") = glue::numeric(out.score_deviance),
                            Named("score_count") = glue::numeric(out.score_count));
}
