// The probability of a period's counts after, given those before. They are a sum of multinomials,
// one from each state, so their cumulant function is
//   K(lambda) = sum_i before[i] * log(sum_j p[i, j] * exp(lambda[j])).
#ifndef SANOV_CORE_PERIOD_SADDLEPOINT_H
#define SANOV_CORE_PERIOD_SADDLEPOINT_H

#include <Eigen/Cholesky>

#include "period.h"

namespace sanov {

class PeriodSaddlepoint {
 public:
  // The network must outlive it.
  explicit PeriodSaddlepoint(const Network& network) : network_(network) {}

  // Tilts `p`, the probability of each cell, until it expects the counts. False if that fails.
  bool solve(const Period& period, const Vector& p);

  // These are for the period that was last solved. The first is n * D.
  double distance() const { return distance_; }

  // Of each state's count after, under the tilt; 1 where that is not free.
  Vector variances() const { return covariance_.diagonal(); }

  // Also adds its derivatives in log(p) to `score`.
  double log_likelihood(const Period& period, Vector& score);

 private:
  void tilt(const Period& period, const Vector& p);

  const Network& network_;
  double distance_ = 0;
  Vector multipliers_;
  Vector factors_;  // Their exponentials.
  Vector row_totals_;
  Matrix tilted_;  // [to, from]
  Matrix flows_;   // The moves that it expects.
  Matrix covariance_;
  Eigen::LLT<Matrix> factor_;

  // Kept only to spare allocations.
  Vector residual_;
  Vector step_;
  Matrix inverse_;
  Matrix slopes_;
  Eigen::LLT<Matrix> bounded_factor_;
};

}  // namespace sanov

#endif
