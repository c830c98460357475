// Metropolis within Gibbs, in the scores of conditional.h. It needs no gradient, so a likelihood
// may have corners and edges, and a sweep takes time in proportion to the groups.
#ifndef SANOV_CORE_REGRESSION_CHAIN_H
#define SANOV_CORE_REGRESSION_CHAIN_H

#include <optional>
#include <vector>

#include "../kernel/random.h"
#include "../sampling/chains.h"
#include "conditional.h"

namespace sanov::regression {

// What the chains share. It changes only between stages of the warm-up, which then place() them.
struct Landscape {
  Design design;
  std::vector<Group> groups;
  NormalEquations equations;
  bool is_gaussian = true;  // Each likelihood is taken to be its quadratic.
  Vector spread_centre;     // With the next, roughly the posterior of the covariance.
  Matrix spread_root;
  Vector score_centre;  // Of the coefficients. The small errors of many quadratics add up to it.
  Index sweeps_per_draw = 1;
  double allowance = 1;  // Of sweeps.
};

class Chain : public MonteCarloChain {
 public:
  Chain(const Landscape& landscape, Random random);

  // False if the posterior has no density there.
  bool place(const State& state);
  const State& state() const { return now_.state; }

  // Forgets the states that were kept, and from now on keeps at most so many, evenly spaced.
  void keep(Index most);
  const std::vector<State>& kept() const { return kept_; }

  void adapt(Index sweeps, Monitor& monitor);
  void advance() override;

  // The coefficients, the covariance's report, and the log density of the rest.
  Vector draw() const override;
  double spent() const override { return static_cast<double>(sweeps_) / landscape_.allowance; }

  // The share of sweeps that met a value which could not be verified, and the last such value.
  double unverified_share() const { return unverified_ / static_cast<double>(sweeps_); }
  const Vector& unverified_theta() const { return unverified_theta_; }

 private:
  struct Position {
    State state;
    Vector scores;  // Of the coefficients.
    Matrix fixed;   // The predictors without the effects.
    Vector local;   // Each cluster's log density.
  };

  void sweep(double gain);
  void move_effects();
  bool move_coefficients(bool is_walk);
  bool move_spread(bool is_walk);

  double log_likelihood(Index group, const double* predictors);
  void evaluate_clusters(const Conditional& conditional, const Position& position,
                         const Matrix& scores, Matrix& effects, Vector& local);
  void evaluate(const Conditional& conditional, Position& position);
  bool accepts(double log_ratio);
  Vector normals(Index size);

  static double log_density(const Conditional& conditional, const Position& position);

  const Landscape& landscape_;
  Random random_;
  std::vector<std::optional<ExactLikelihood>> exact_;
  Conditional conditional_;
  Conditional proposed_;
  Position now_;
  Position next_;
  Matrix effect_scores_;
  Matrix proposed_scores_;
  Matrix predictors_;

  // Of the coefficients' autoregression and their walk, and of the covariance's walk.
  double renewal_ = 1;
  double coefficient_step_ = 1;
  double spread_step_ = 1;

  Index sweeps_ = 0;
  std::vector<State> kept_;
  Index most_kept_ = 0;
  Index stride_ = 1;
  double unverified_ = 0;
  Vector unverified_theta_;
};

}  // namespace sanov::regression

#endif
