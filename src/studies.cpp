// Fits of many studies. `describe` is an R function from a study's number to its terms, and `seeds`
// has a number for each study's sampler.
#include "core/posterior/studies.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "core/likelihood/cells.h"
#include "core/likelihood/order_scores.h"
#include "glue_fit.h"
#include "glue_summary.h"

namespace {

using Rcpp::Named;
using sanov::Index;

// misfit() leaves a cell unpooled if it expects this many, and the root of the number of cells.
constexpr double kLeastExpected = 5;

// The best node is only near the minimum, where those counts are taken.
constexpr double kExpectedMargin = 1.25;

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

// How many groups of a term's cells are sure to stay apart in the test of fit.
Index count_full_groups(const sanov::Term& term, const sanov::Vector& theta) {
  sanov::Cells cells;
  if (!term.cells(theta, 0, cells)) return 0;
  sanov::Vector expected = sanov::Vector::Zero(cells.share.size());
  for (Index cell = 0; cell < sanov::length(cells.group); ++cell) {
    if (cells.group[cell] >= 0) expected[cells.group[cell]] += std::exp(cells.log_p(cell, 0));
  }
  const double least = std::max(kLeastExpected, std::sqrt(sanov::length(cells.group)));
  return (term.traits().n * expected.array() > kExpectedMargin * least).count();
}

// A column for each study. Those of a study that failed, or needed the sampler, stay NaN.
struct Estimates {
  Estimates(Index studies, Index axes, Index probabilities)
      : mean(sanov::Matrix::Constant(axes, studies, NAN)),
        sd(mean),
        positions(axes, sanov::Matrix::Zero(probabilities, studies)),
        divergence(sanov::Vector::Constant(studies, NAN)),
        full_groups(sanov::Vector::Zero(studies)),
        score_deviance(full_groups),
        score_count(full_groups) {}

  // Gives the parameters of the node that has the least divergence.
  sanov::Vector record(Index study, const sanov::Posterior& posterior,
                       const sanov::ParameterMap& map, const std::vector<double>& probabilities) {
    const sanov::VectorView weight(posterior.weight.data(), sanov::length(posterior.weight));
    Index best = 0;
    for (Index node = 0; node < weight.size(); ++node) {
      if (posterior.values[node].divergence < posterior.values[best].divergence) best = node;
    }
    divergence[study] = posterior.values[best].divergence;
    sanov::Vector gaps(weight.size());
    for (Index axis = 0; axis < mean.rows(); ++axis) {
      // From one node, so that a parameter near 1e9 keeps its small spread.
      const double origin = map.ranges[axis].value(posterior.nodes.u(axis, best));
      for (Index node = 0; node < gaps.size(); ++node) {
        gaps[node] = map.ranges[axis].value(posterior.nodes.u(axis, node)) - origin;
      }
      const double shift = weight.dot(gaps);
      mean(axis, study) = origin + shift;
      sd(axis, study) = std::sqrt(weight.dot((gaps.array() - shift).square().matrix()));
      const std::vector<double> quantiles =
          sanov::marginal_quantiles(posterior.shape, axis, probabilities);
      std::copy(quantiles.begin(), quantiles.end(), positions[axis].col(study).data());
    }
    return map.theta(posterior.nodes.u.col(best).data(), posterior.nodes.row[best]);
  }

  sanov::Matrix mean;
  sanov::Matrix sd;
  std::vector<sanov::Matrix> positions;  // By axis: the quantiles, as shares of the range.
  // At the best node. These bound the tests of fit, so that few studies need them.
  sanov::Vector divergence;
  sanov::Vector full_groups;
  sanov::Vector score_deviance;
  sanov::Vector score_count;
};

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
  Estimates out(sanov::length(seeds), sanov::length(fitter.map().ranges),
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
      out.full_groups[study] = static_cast<double>(count_full_groups(*terms[0], best));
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
