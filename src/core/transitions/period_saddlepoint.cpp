#include "period_saddlepoint.h"

#include <cmath>

namespace sanov {
namespace {

constexpr int kMostNewtonSteps = 200;

// Newton's decrement, which is twice the error left in n * D.
constexpr double kLeastDecrement = 1e-9;

}  // namespace

void PeriodSaddlepoint::tilt(const Period& period, const Vector& p) {
  const Index states = network_.nodes;
  tilted_.setZero(states, states);
  flows_.resize(states, states);
  row_totals_.resize(states);
  network_.for_each_cell([&](Index cell, Index, Index from, Index to) {
    if (period.usable[cell] != 0) tilted_(to, from) = p[cell] * factors_[to];
  });
  for (Index from = 0; from < states; ++from) {
    row_totals_[from] = period.before[from] > 0 ? tilted_.col(from).sum() : 1;
    tilted_.col(from) *= 1 / row_totals_[from];
    flows_.col(from) = period.before[from] * tilted_.col(from);
  }
  residual_ = flows_.rowwise().sum();
  covariance_.setIdentity(states, states);
  for (Index j = 0; j < states; ++j) {
    if (period.is_free[j] == 0) continue;
    covariance_(j, j) = residual_[j];
    for (Index i = j; i < states; ++i) {
      covariance_(i, j) -= period.is_free[i] * flows_.row(i).dot(tilted_.row(j));
    }
  }
  residual_ = period.is_free.cwiseProduct(period.after - residual_);
}

bool PeriodSaddlepoint::solve(const Period& period, const Vector& p) {
  multipliers_.setZero(network_.nodes);
  factors_.setOnes(network_.nodes);
  for (int steps = 0; steps < kMostNewtonSteps; ++steps) {
    tilt(period, p);
    if (factor_.compute(covariance_).info() != Eigen::Success) return false;
    step_ = factor_.solve(residual_);
    if (step_.dot(residual_) < kLeastDecrement) {
      distance_ = multipliers_.dot(period.after) -
                  (period.before.array() * row_totals_.array().log()).sum();
      return true;
    }
    // The curvature grows by at most exp(range) along the step, so this much of it always gains.
    const double range = step_.maxCoeff() - step_.minCoeff();
    multipliers_ += std::log1p(range) / range * step_;
    factors_ = multipliers_.array().exp();
  }
  return false;
}

double PeriodSaddlepoint::log_likelihood(const Period& period, Vector& score) {
  const Index states = network_.nodes;
  // A count that cannot vary has probability one, where a normal density would be infinite. So
  // 2 pi v becomes 2 pi v + exp(-2 pi v), which changes nothing once a few move.
  inverse_ = covariance_;
  step_ = (-kTwoPi * covariance_.diagonal().array()).exp() * period.is_free.array();
  inverse_.diagonal() += step_ / kTwoPi;
  bounded_factor_.compute(inverse_);
  const double log_term = -bounded_factor_.matrixLLT().diagonal().array().log().sum() -
                          period.is_free.sum() * std::log(kTwoPi) / 2;
  inverse_ = period.is_free.asDiagonal();
  bounded_factor_.solveInPlace(inverse_);
  inverse_.diagonal().array() *= 1 - step_.array();

  // The log term's derivatives in the tilted probabilities, for each who leaves a state.
  slopes_.noalias() = inverse_.lazyProduct(tilted_);
  slopes_.colwise() -= inverse_.diagonal() / 2;
  const auto centre = [&] {
    for (Index from = 0; from < states; ++from) {
      slopes_.col(from).array() -= slopes_.col(from).dot(tilted_.col(from));
    }
  };
  centre();
  // The multipliers move with p, so as to keep the expected counts.
  residual_ = period.is_free.cwiseProduct(flows_.cwiseProduct(slopes_).rowwise().sum());
  step_ = factor_.solve(residual_);
  slopes_.colwise() -= step_;
  centre();
  network_.for_each_cell([&](Index cell, Index, Index from, Index to) {
    score[cell] += flows_(to, from) * (1 + slopes_(to, from));
  });
  return log_term - distance_;
}

}  // namespace sanov
