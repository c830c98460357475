#include "step.h"

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

// Added to each variance, as a share of it, so that dependent bounds still give a step.
constexpr double kRidge = 1e-13;
constexpr double kLeastVariance = 1e-200;

}  // namespace

BoundedStep::BoundedStep(Index size) : side_(size), step_(size), goal_(size), factor_(size, size) {}

// Solves in place for the entries of goal_ that push, by L D L'. Written out because the systems
// are tiny, differ in which entries they skip, and are solved at every pass.
bool BoundedStep::solve_pushing(const Eigen::Ref<const Matrix>& curvature) {
  const Index size = goal_.size();
  independence_ = 1;
  goal_length_ = 0;
  for (Index j = 0; j < size; ++j) {
    if (side_[j] == 0) continue;
    const double variance = std::max(curvature(j, j), 0.0) + kLeastVariance;
    double pivot = variance;
    for (Index i = 0; i < j; ++i) {
      double entry = side_[i] == 0 ? 0 : curvature(i, j);
      if (side_[i] != 0) {
        for (Index k = 0; k < i; ++k) entry -= factor_(k, i) * factor_(j, k);
      }
      factor_(j, i) = entry;
      factor_(i, j) = side_[i] == 0 ? 0 : entry / factor_(i, i);
      pivot -= entry * factor_(i, j);
      goal_[j] -= factor_(i, j) * goal_[i];
    }
    independence_ = std::min(independence_, pivot / variance);
    factor_(j, j) = std::max(pivot, 0.0) + kRidge * variance;
    goal_length_ += goal_[j] * goal_[j] / factor_(j, j);
  }
  for (Index j = size - 1; j >= 0; --j) {
    if (side_[j] == 0) continue;
    goal_[j] /= factor_(j, j);
    for (Index i = j + 1; i < size; ++i) {
      if (side_[i] != 0) goal_[j] -= factor_(j, i) * goal_[i];
    }
  }
  return goal_.allFinite();
}

// An active-set method: aim for the best step with the present sides, stop where a multiplier
// would change sign, and once there let the most violated bound push.
bool BoundedStep::solve(const Eigen::Ref<const Matrix>& curvature,
                        const Eigen::Ref<const Vector>& mean, const Eigen::Ref<const Vector>& lower,
                        const Eigen::Ref<const Vector>& upper,
                        const Eigen::Ref<const Vector>& multipliers) {
  const Index size = goal_.size();
  const auto moved = [&](Index j) { return mean[j] + curvature.col(j).dot(step_); };
  double longest_leg = 0;
  step_.setZero();
  for (Index j = 0; j < size; ++j) {
    side_[j] = lower[j] == upper[j] || multipliers[j] > 0 ? 1 : (multipliers[j] < 0 ? -1 : 0);
    if (!std::isfinite(side_[j] > 0 ? lower[j] : upper[j])) side_[j] = 0;
    if (side_[j] == 0) step_[j] = -multipliers[j];
  }
  for (Index change = 0; change < 20 + 10 * size; ++change) {
    for (Index j = 0; j < size; ++j) {
      goal_[j] = side_[j] == 0 ? 0 : (side_[j] > 0 ? lower[j] : upper[j]) - moved(j);
    }
    if (!solve_pushing(curvature)) return false;

    double share = 1;
    Index released = -1;
    for (Index j = 0; j < size; ++j) {
      const double now = multipliers[j] + step_[j];
      if (lower[j] < upper[j] && side_[j] * (now + share * goal_[j]) < 0) {
        share = std::max(-now / goal_[j], 0.0);
        released = j;
      }
    }
    step_ += share * goal_;
    longest_leg = std::max(longest_leg, share * share * goal_length_);
    if (released >= 0) {
      step_[released] = -multipliers[released];
      side_[released] = 0;
      continue;
    }

    Index violated = -1;
    double worst = kDependent;
    squared_length_ = 0;
    released_gain_ = 0;
    for (Index j = 0; j < size; ++j) {
      squared_length_ += step_[j] * curvature.col(j).dot(step_);
      const double pushed_from = multipliers[j] > 0 ? lower[j] : upper[j];
      if (lower[j] < upper[j] && multipliers[j] != 0 && side_[j] * multipliers[j] <= 0) {
        released_gain_ += std::abs(multipliers[j] * (moved(j) - pushed_from));
      }
      if (side_[j] != 0) continue;
      const double excess = std::max(lower[j] - moved(j), moved(j) - upper[j]) /
                            std::sqrt(std::max(curvature(j, j), kLeastVariance));
      if (excess > worst) violated = j;
      worst = std::max(worst, excess);
    }
    squared_length_ = std::max(squared_length_, longest_leg);
    if (violated < 0) return std::isfinite(squared_length_);
    side_[violated] = moved(violated) < lower[violated] ? 1 : -1;
  }
  return false;
}

}  // namespace sanov
