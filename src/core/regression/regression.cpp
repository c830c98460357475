#include "regression.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "../posterior/refine.h"
#include "start.h"

namespace sanov::regression {
namespace {

// A coefficient's prior SD, in the units of its predictor.
constexpr double kPriorWidth = 5;

// The stages of the warm-up. The first ones take each likelihood to be its quadratic.
constexpr int kGaussianStages = 3;
constexpr int kExactStages = 2;
constexpr Index kStatesPerStage = 64;
constexpr double kFirstSpreadStep = 0.3;
constexpr int kMostRuns = 4;

// A small problem is sampled for longer than it takes to mix, since precision is then cheap. Work
// is counted in looks at a table, of which an exact value takes about kExactWork.
constexpr double kWorkPerChain = 3e6;
constexpr double kExactWork = 50;
constexpr double kLeastSweeps = 320;
constexpr double kMostSweeps = 15000;
constexpr double kSweepsPerStage = 0.1;  // As a share of those.
constexpr double kLeastStage = 36;
constexpr double kAllowance = 30000;
constexpr double kMostDrawsPerCheck = 5000;

// The kept states hold about so many numbers.
constexpr Index kKeptNumbers = 2000000;
constexpr Index kMostKept = 1024;

constexpr double kMostUnverified = 0.01;

// The centres are the groups' median. A location's unit covers the spread within and between them.
bool complete_priors(Problem& problem, const std::vector<Group>& groups, const Matrix& own) {
  const Parameters& parameters = problem.parameters;
  if (!own.array().isFinite().any() && !problem.is_piloted) return false;
  for (Index k = 0; k < own.rows(); ++k) {
    PredictorPrior& prior = problem.priors[k];
    const Vector values = own.row(k) - problem.design.offsets.row(k);
    if (std::isnan(prior.centre)) {
      const double typical =
          parameters.links[k].predictor(parameters.typical[parameters.places[k]]);
      prior.centre = finite_median(values, typical - problem.design.offsets.row(k).mean());
    }
    if (std::isnan(prior.unit)) {
      Vector scales = Vector::Constant(own.cols(), std::nan(""));
      const bool is_free =
          std::count(parameters.places.begin(), parameters.places.end(), prior.scale) > 0;
      double squares = 0;
      for (Index g = 0; g < own.cols(); ++g) {
        if (!std::isfinite(values[g])) continue;
        squares += std::pow(values[g] - prior.centre, 2);
        if (is_free) scales[g] = groups[g].term().traits().starts[0][prior.scale];
      }
      const double within = finite_median(scales, parameters.typical[prior.scale]);
      prior.unit = std::sqrt(within * within + squares / static_cast<double>(own.cols()));
    }
    if (std::isnan(prior.width)) prior.width = kPriorWidth * prior.unit;
  }
  return true;
}

// Rescales the design so that every prior is standard. Returns the coefficients' prior means.
Vector standardise(Design& design, const std::vector<PredictorPrior>& priors) {
  Vector means(design.fixed.size());
  for (Index i = 0; i < means.size(); ++i) {
    const Index owner = design.fixed.owner[i];
    means[i] = priors[owner].centre * design.fixed.values.row(i).mean();
    design.offsets.row(owner) += means[i] * design.fixed.values.row(i);
    design.fixed.values.row(i) *= priors[owner].width;
  }
  for (Index a = 0; a < design.varying.size(); ++a) {
    design.varying.values.row(a) *= priors[design.varying.owner[a]].unit;
  }
  return means;
}

class Sampler {
 public:
  Sampler(Landscape& landscape, State mode, Random& random, const Resources& resources)
      : landscape_(landscape), mode_(std::move(mode)), resources_(resources) {
    for (Index c = 0; c < kChains; ++c) {
      chains_.push_back(std::make_unique<Chain>(landscape, random.split()));
    }
    landscape.score_centre.setZero(mode_.coefficients.size());
    landscape.spread_centre = mode_.spread;
    landscape.spread_root =
        kFirstSpreadStep * Matrix::Identity(mode_.spread.size(), mode_.spread.size());
    for (const auto& chain : chains_) place(*chain, mode_);
  }

  Draws run() {
    for (int stage = 0; stage < kGaussianStages; ++stage) warm_up(stage + 1 == kGaussianStages);
    for (int stage = 0; stage < kExactStages; ++stage) warm_up(true);
    adapt();
    for (int runs = 1;; ++runs) {
      Draws draws = record();
      if (!draws.has_mixed || review(false, true)) return draws;
      if (runs == kMostRuns) throw NotConverged(kInfinity);
      for (const auto& chain : chains_) place(*chain, State(chain->state()));
    }
  }

  std::vector<const State*> states() const {
    std::vector<const State*> all;
    for (const auto& chain : chains_) {
      for (const State& state : chain->kept()) all.push_back(&state);
    }
    return all;
  }

 private:
  // A quadratic may have led where the likelihood is zero.
  void place(Chain& chain, const State& state) const {
    if (!chain.place(state) && !chain.place(mode_)) {
      throw Unverified(chain.unverified_theta());
    }
  }

  double sweeps_in_budget() const {
    const Design& design = landscape_.design;
    const auto moves = static_cast<double>(mode_.spread.size() + 1) / 2;
    double work = static_cast<double>(design.fixed.values.size() + 16 * design.groups() +
                                      mode_.effects.size() * design.fixed.size()) /
                  16;
    for (const Group& group : landscape_.groups) {
      if (!landscape_.is_gaussian && group.table().is_empty()) work += kExactWork;
    }
    return std::clamp(kWorkPerChain / (work * (2 + 2 * moves)), kLeastSweeps, kMostSweeps);
  }

  void adapt() {
    const double share = kSweepsPerStage * sweeps_in_budget();
    const auto sweeps = static_cast<Index>(std::max(share, kLeastStage));
    parallel_for(kChains, resources_.threads, resources_.monitor, [&](Index c) {
      chains_[c]->keep(kStatesPerStage);
      chains_[c]->adapt(sweeps / 3, resources_.monitor);
      chains_[c]->keep(kStatesPerStage);
      chains_[c]->adapt(sweeps - sweeps / 3, resources_.monitor);
    });
  }

  void warm_up(bool tabulates) {
    adapt();
    review(true, tabulates);
    landscape_.equations = NormalEquations(landscape_.design, landscape_.groups);
    const bool was_gaussian = std::exchange(landscape_.is_gaussian, !tabulates);
    const std::vector<const State*> all = states();
    Matrix spreads(mode_.spread.size(), length(all));
    for (Index i = 0; i < spreads.cols(); ++i) spreads.col(i) = all[i]->spread;
    if (spreads.rows() > 0) {
      landscape_.spread_centre = spreads.rowwise().mean();
      landscape_.spread_root = scatter_root(spreads);
    }
    if (!landscape_.is_gaussian && !was_gaussian) centre_scores();
    for (const auto& chain : chains_) place(*chain, State(chain->state()));
  }

  // At the chains' mean, shrunk by the noise that their differences show (James and Stein).
  void centre_scores() {
    Conditional conditional;
    if (!conditional.compute(landscape_.design, landscape_.equations, landscape_.spread_centre))
      return;
    Matrix scores(mode_.coefficients.size(), kChains);
    for (Index c = 0; c < kChains; ++c) {
      State mean{{}, Vector::Zero(scores.rows()), {}};
      for (const State& state : chains_[c]->kept()) mean.coefficients += state.coefficients;
      mean.coefficients /= static_cast<double>(chains_[c]->kept().size());
      scores.col(c) = conditional.coefficient_scores(mean);
    }
    const Vector centre = scores.rowwise().mean();
    const double noise = (scores.colwise() - centre).squaredNorm() / (kChains * (kChains - 1));
    landscape_.score_centre = std::max(0.0, 1 - noise / centre.squaredNorm()) * centre;
  }

  // Shows each group the kept states. False if a table was too far off at them.
  bool review(bool refits, bool tabulates) {
    const Design& design = landscape_.design;
    const std::vector<const State*> all = states();
    const Index count = std::min(length(all), kChains * kStatesPerStage);
    Mask is_good(design.groups(), 1);
    for_each_group(design.groups(), resources_, [&](Index g) {
      Matrix draws = design.offsets.col(g).replicate(1, count);
      for (Index i = 0; i < count; ++i) {
        const State& state = *all[i * length(all) / count];
        design.fixed.add(g, state.coefficients.data(), draws.col(i).data());
        design.varying.add(g, state.effects.col(design.cluster_of[g]).data(), draws.col(i).data());
      }
      if (tabulates && !landscape_.groups[g].tabulate(draws)) is_good[g] = 0;
      if (refits) landscape_.groups[g].fit_quadratic(draws);
    });
    return std::count(is_good.begin(), is_good.end(), 0) == 0;
  }

  Draws record() {
    const double sweeps = sweeps_in_budget();
    const double per_draw = std::max(2.0, std::ceil(sweeps / kMostDrawsPerCheck));
    landscape_.sweeps_per_draw = static_cast<Index>(per_draw);
    landscape_.allowance = std::max(kAllowance, 4 * sweeps);
    const Index numbers = kChains * (mode_.effects.size() + mode_.coefficients.size());
    std::vector<MonteCarloChain*> chains;
    for (const auto& chain : chains_) {
      chain->keep(std::clamp(kKeptNumbers / numbers, 2 * kStatesPerStage, kMostKept));
      chains.push_back(chain.get());
    }
    Draws draws = run_chains(chains, resources_, static_cast<Index>(sweeps / per_draw));
    for (const auto& chain : chains_) {
      if (chain->unverified_share() > kMostUnverified) throw Unverified(chain->unverified_theta());
    }
    return draws;
  }

  Landscape& landscape_;
  State mode_;
  Resources resources_;
  std::vector<std::unique_ptr<Chain>> chains_;
};

// Undoes standardise().
void restore_units(const Design& design, const Vector& means,
                   const std::vector<const State*>& states, Result& result) {
  const Index p = design.fixed.size();
  const Index q = design.varying.size();
  Matrix& values = result.draws.values;
  values.conservativeResize(values.rows() - 1, Eigen::NoChange);
  const Index effects = q * design.clusters();
  result.states.resize(p + q * q + effects, length(states));
  for (Index s = 0; s < length(states); ++s) {
    const Matrix root = Covariance(design.blocks, states[s]->spread).root;
    double* out = std::copy_n(states[s]->coefficients.data(), p, result.states.col(s).data());
    std::copy_n(states[s]->effects.data(), effects, std::copy_n(root.data(), q * q, out));
  }
  for (Index i = 0; i < p; ++i) {
    const double width = result.priors[design.fixed.owner[i]].width;
    for (Matrix* each : {&values, &result.states})
      each->row(i) = width * each->row(i).array() + means[i];
  }
  for (Index i = 0; i < result.states.rows() - p; ++i) {
    const double unit = result.priors[design.varying.owner[i % q]].unit;
    result.states.row(p + i) *= unit;
    if (i < q) values.row(p + i) *= unit;
  }
}

}  // namespace

std::optional<Result> sample(Problem problem, Random& random, Resources resources) {
  Landscape landscape;
  for (const TermPointer& term : problem.terms) {
    landscape.groups.emplace_back(term, problem.parameters);
    if (!term->traits().is_thread_safe || term->traits().batch > 0) resources.threads = 1;
  }
  Matrix starts = own_predictors(landscape.groups, problem.parameters);
  if (!complete_priors(problem, landscape.groups, starts)) return std::nullopt;
  landscape.design = std::move(problem.design);
  const Vector means = standardise(landscape.design, problem.priors);
  Vector units(starts.rows());
  for (Index k = 0; k < starts.rows(); ++k) {
    units[k] = problem.priors[k].unit;
    for (Index g = 0; g < starts.cols(); ++g) {
      if (problem.is_piloted) {
        const Parameters& parameters = problem.parameters;
        starts(k, g) = parameters.links[k].predictor(parameters.typical[parameters.places[k]]);
      }
      if (!std::isfinite(starts(k, g))) starts(k, g) = landscape.design.offsets(k, g);
    }
  }
  std::optional<State> mode = find_mode(landscape, starts, units, resources);
  if (!mode) return std::nullopt;

  Sampler sampler(landscape, std::move(*mode), random, resources);
  Result result;
  result.draws = sampler.run();
  result.priors = problem.priors;
  restore_units(landscape.design, means, sampler.states(), result);
  for (const Group& group : landscape.groups) {
    result.error += group.error() * group.error() / static_cast<double>(landscape.groups.size());
    result.rough_groups += group.is_rough() ? 1 : 0;
  }
  result.error = std::sqrt(result.error);
  return result;
}

}  // namespace sanov::regression
