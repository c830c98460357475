// The posterior of the coefficients and the effects, given their covariance, if every group's
// likelihood were its quadratic. It is normal, and its standard scores are the sampler's
// coordinates: they hardly depend on the covariance, so there is no funnel to cross.
#ifndef SANOV_CORE_REGRESSION_CONDITIONAL_H
#define SANOV_CORE_REGRESSION_CONDITIONAL_H

#include <vector>

#include "covariance.h"
#include "design.h"
#include "group.h"

namespace sanov::regression {

// The sums of the quadratics. The linear terms follow the coefficients, as a last row.
struct NormalEquations {
  NormalEquations() = default;
  NormalEquations(const Design& design, const std::vector<Group>& groups);

  Matrix fixed;    // It includes the prior.
  Matrix varying;  // A square for each cluster, side by side.
  Matrix crossed;  // A column for each effect of each cluster.
};

class Conditional {
 public:
  // False if rounding leaves no positive definite factor.
  bool compute(const Design& design, const NormalEquations& equations, const Vector& spread);

  const Covariance& covariance() const { return covariance_; }

  // Of the map from the scores to the coefficients and the standardised effects.
  double log_jacobian() const { return log_jacobian_; }

  Vector coefficients(const Vector& scores) const;

  // Writes a column of effects for each cluster, and the log of their standardised prior.
  void effects(const Vector& coefficients, const Matrix& scores, Matrix& out,
               Vector& log_priors) const;

  // The inverses of those two.
  Vector coefficient_scores(const State& state) const;
  Matrix effect_scores(const State& state) const;

 private:
  Covariance covariance_;
  Matrix roots_;    // Each cluster's lower Cholesky factor, with its diagonal inverted.
  Matrix reduced_;  // `crossed`, solved by those.
  Matrix root_;     // Of the coefficients' precision.
  Vector shift_;
  double log_jacobian_ = 0;
};

}  // namespace sanov::regression

#endif
