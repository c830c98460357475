#include "chain.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sanov::regression {
namespace {

constexpr double kWantedAcceptance = 0.3;

// A walk escapes from tails that are heavier than the normal's. One sweep in so many takes it.
constexpr Index kSweepsPerWalk = 4;
constexpr double kEffectStep = 2;

// Independent proposals of the covariance are Student's t, on these degrees of freedom.
constexpr double kProposalFreedom = 5;

}  // namespace

Chain::Chain(const Landscape& landscape, Random random)
    : landscape_(landscape), random_(random), exact_(landscape.groups.size()) {}

double Chain::log_likelihood(Index group, const double* predictors) {
  const Group& own = landscape_.groups[group];
  if (landscape_.is_gaussian) return own.quadratic(predictors);
  if (const double value = own.table()(predictors); !std::isnan(value)) return value;
  std::optional<ExactLikelihood>& exact = exact_[group];
  if (!exact) exact.emplace(own.exact());
  const double value = (*exact)(predictors);
  if (!std::isnan(value)) return value;
  ++unverified_;
  unverified_theta_ = exact->last_theta();
  return -kInfinity;
}

// Writes the effects that have these `scores` at the position's coefficients, and each cluster's
// log density with them. Short loops let the processor work on several groups at once.
void Chain::evaluate_clusters(const Conditional& conditional, const Position& position,
                              const Matrix& scores, Matrix& effects, Vector& local) {
  const Design& design = landscape_.design;
  conditional.effects(position.state.coefficients, scores, effects, local);
  predictors_ = position.fixed;
  for (Index g = 0; g < design.groups(); ++g) {
    design.varying.add(g, effects.col(design.cluster_of[g]).data(), predictors_.col(g).data());
  }
  for (Index g = 0; g < design.groups(); ++g) {
    local[design.cluster_of[g]] += log_likelihood(g, predictors_.col(g).data());
  }
}

// Fills in all but the position's spread and scores.
void Chain::evaluate(const Conditional& conditional, Position& position) {
  const Design& design = landscape_.design;
  position.state.coefficients = conditional.coefficients(position.scores);
  position.fixed = design.offsets;
  for (Index g = 0; g < design.groups(); ++g) {
    design.fixed.add(g, position.state.coefficients.data(), position.fixed.col(g).data());
  }
  evaluate_clusters(conditional, position, effect_scores_, position.state.effects, position.local);
}

double Chain::log_density(const Conditional& conditional, const Position& position) {
  return conditional.covariance().log_prior + conditional.log_jacobian() -
         position.state.coefficients.squaredNorm() / 2 + position.local.sum();
}

bool Chain::place(const State& state) {
  if (!conditional_.compute(landscape_.design, landscape_.equations, state.spread)) return false;
  // A group's level may have changed.
  for (std::optional<ExactLikelihood>& exact : exact_) exact.reset();
  effect_scores_ = conditional_.effect_scores(state);
  now_.scores = conditional_.coefficient_scores(state);
  now_.state.spread = state.spread;
  evaluate(conditional_, now_);
  return std::isfinite(log_density(conditional_, now_));
}

bool Chain::accepts(double log_ratio) {
  // exp(x) is at least 1 + x, which settles most proposals.
  const double uniform = random_.uniform();
  return uniform < 1 + log_ratio || uniform < std::exp(log_ratio);
}

Vector Chain::normals(Index size) {
  Vector result(size);
  for (Index i = 0; i < size; ++i) result[i] = random_.normal();
  return result;
}

// Given the rest, the clusters are independent, and their scores nearly standard normal.
void Chain::move_effects() {
  const Index q = effect_scores_.rows();
  const bool is_walk = sweeps_ % kSweepsPerWalk == 0;
  const double step = kEffectStep / std::sqrt(static_cast<double>(q));
  Matrix& scores = proposed_scores_;
  scores.resize(q, effect_scores_.cols());
  for (Index j = 0; j < scores.cols(); ++j) {
    const double reach = is_walk ? 2 * step * random_.uniform() : 1;
    for (Index a = 0; a < q; ++a) {
      scores(a, j) = reach * random_.normal() + (is_walk ? effect_scores_(a, j) : 0);
    }
  }
  evaluate_clusters(conditional_, now_, scores, next_.state.effects, next_.local);
  for (Index j = 0; j < scores.cols(); ++j) {
    double log_ratio = next_.local[j] - now_.local[j];
    for (Index a = 0; !is_walk && a < q; ++a) {
      log_ratio += (std::pow(scores(a, j), 2) - std::pow(effect_scores_(a, j), 2)) / 2;
    }
    if (!accepts(log_ratio)) continue;
    now_.local[j] = next_.local[j];
    for (Index a = 0; a < q; ++a) {
      effect_scores_(a, j) = scores(a, j);
      now_.state.effects(a, j) = next_.state.effects(a, j);
    }
  }
}

// The autoregression leaves a standard normal as it is (preconditioned Crank-Nicolson).
bool Chain::move_coefficients(bool is_walk) {
  const Index p = now_.scores.size();
  const double step = is_walk ? coefficient_step_ / std::sqrt(static_cast<double>(p)) : renewal_;
  const Vector& centre = landscape_.score_centre;
  const Vector from = now_.scores - centre;
  const Vector to = (is_walk ? 1 : std::sqrt(1 - step * step)) * from + step * normals(p);
  next_.scores = centre + to;
  next_.state.spread = now_.state.spread;
  evaluate(conditional_, next_);
  const double proposal = is_walk ? 0 : (to.squaredNorm() - from.squaredNorm()) / 2;
  if (!accepts(log_density(conditional_, next_) - log_density(conditional_, now_) + proposal)) {
    return false;
  }
  std::swap(now_, next_);
  return true;
}

bool Chain::move_spread(bool is_walk) {
  const Matrix& root = landscape_.spread_root;
  const auto size = static_cast<double>(root.rows());
  const Vector noise = root * normals(root.rows());
  double proposal = 0;
  if (is_walk) {
    next_.state.spread = now_.state.spread + spread_step_ / std::sqrt(size) * noise;
  } else {
    const double chi_squared = 2 * std::exp(random_.log_gamma_variate(kProposalFreedom / 2));
    next_.state.spread =
        landscape_.spread_centre + std::sqrt(kProposalFreedom / chi_squared) * noise;
    const auto log_t = [&](const Vector& spread) {
      Vector scores = spread - landscape_.spread_centre;
      root.triangularView<Eigen::Lower>().solveInPlace(scores);
      return -(kProposalFreedom + size) / 2 * std::log1p(scores.squaredNorm() / kProposalFreedom);
    };
    proposal = log_t(now_.state.spread) - log_t(next_.state.spread);
  }
  if (!proposed_.compute(landscape_.design, landscape_.equations, next_.state.spread)) return false;
  next_.scores = now_.scores;
  evaluate(proposed_, next_);
  if (!accepts(log_density(proposed_, next_) - log_density(conditional_, now_) + proposal)) {
    return false;
  }
  std::swap(now_, next_);
  std::swap(conditional_, proposed_);
  return true;
}

// The steps adapt by Robbins and Monro's recursion, unless `gain` is zero.
void Chain::sweep(double gain) {
  ++sweeps_;
  const auto tune = [&](double& step, bool is_accepted) {
    step *= std::exp(gain * ((is_accepted ? 1 : 0) - kWantedAcceptance));
  };
  if (effect_scores_.rows() > 0) move_effects();
  const bool is_walk = sweeps_ % kSweepsPerWalk == 1;
  tune(is_walk ? coefficient_step_ : renewal_, move_coefficients(is_walk));
  renewal_ = std::min(renewal_, 1.0);
  for (Index move = 0; move < (now_.state.spread.size() + 1) / 2; ++move) {
    // While it adapts, the chain may be far from where the independent proposals go.
    if (random_.below(gain > 0 ? 2 : kSweepsPerWalk) == 0) {
      tune(spread_step_, move_spread(true));
    } else {
      move_spread(false);
    }
  }
  if (sweeps_ % stride_ != 0) return;
  if (length(kept_) == most_kept_) {
    for (Index i = 0; 2 * i < most_kept_; ++i) kept_[i] = std::move(kept_[2 * i + 1]);
    kept_.resize(most_kept_ / 2);
    stride_ *= 2;
  }
  kept_.push_back(now_.state);
}

void Chain::keep(Index most) {
  kept_.clear();
  most_kept_ = most - most % 2;
  stride_ = 1;
  sweeps_ = 0;
  unverified_ = 0;
}

void Chain::adapt(Index sweeps, Monitor& monitor) {
  for (Index i = 1; i <= sweeps; ++i) {
    monitor.checkpoint();
    sweep(2 / std::sqrt(static_cast<double>(i)));
  }
}

void Chain::advance() {
  for (Index i = 0; i < landscape_.sweeps_per_draw; ++i) sweep(0);
}

Vector Chain::draw() const {
  const Vector covariance = conditional_.covariance().report(landscape_.design.blocks);
  Vector result(now_.scores.size() + covariance.size() + 1);
  result << now_.state.coefficients, covariance, now_.local.sum();
  return result;
}

}  // namespace sanov::regression
