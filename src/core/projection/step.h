// Newton's step on the dual (11), where a bound's multiplier may only push the mean inwards.
#ifndef SANOV_CORE_STEP_H
#define SANOV_CORE_STEP_H

#include "../kernel/base.h"

namespace sanov {

class BoundedStep {
 public:
  explicit BoundedStep(Index size);

  // Finds the step that brings mean + curvature * step between the bounds: onto the lower one
  // where multipliers + step is positive, onto the upper where negative. False if it cannot.
  bool solve(const Eigen::Ref<const Matrix>& curvature, const Eigen::Ref<const Vector>& mean,
             const Eigen::Ref<const Vector>& lower, const Eigen::Ref<const Vector>& upper,
             const Eigen::Ref<const Vector>& multipliers);

  const Vector& step() const { return step_; }

  // step' curvature step, the square of Newton's decrement.
  double squared_length() const { return squared_length_; }

  // What the dual gains, to first order, from the bounds that stop pushing.
  double released_gain() const { return released_gain_; }

  // The least share of its variance that a column had left after those before it.
  double independence() const { return independence_; }

 private:
  bool solve_pushing(const Eigen::Ref<const Matrix>& curvature);

  Vector side_;  // 1 on the lower bound or equal, -1 on the upper, 0 slack.
  Vector step_;
  Vector goal_;
  Matrix factor_;
  double goal_length_ = 0;  // Squared, as a sum of squares that rounding cannot cancel.
  double squared_length_ = 0;
  double released_gain_ = 0;
  double independence_ = 1;
};

}  // namespace sanov

#endif
