#include "scores.h"

#include <cmath>

namespace sanov {
namespace {

// Added to each variance, as a share of it, so that dependent components still have scores.
constexpr double kScoreRidge = 1e-10;
constexpr double kLargestSquare = 1e150;

}  // namespace

// Cholesky's factor and the forward substitution go together, a column at a time.
void Scores::fit(Solver& solver, const Vector& log_p) {
  solver_ = &solver;
  log_p_ = &log_p;
  mass_ = solver.mass();
  mass_.maxCoeff(&heaviest_);
  root_ = solver.covariance();
  const Index size = root_.cols();
  scores_.resize(mass_.size(), size);
  squares_.setZero(mass_.size());
  for (Index j = 0; j < size; ++j) {
    auto score = scores_.col(j);
    score = solver.frame().features().col(j + 1).head(mass_.size());
    score.array() -= score.dot(mass_);
    double variance = root_(j, j) * (1 + kScoreRidge);
    for (Index i = 0; i < j; ++i) {
      for (Index k = 0; k < i; ++k) root_(j, i) -= root_(j, k) * root_(i, k);
      root_(j, i) /= root_(i, i);
      variance -= root_(j, i) * root_(j, i);
      score -= root_(j, i) * scores_.col(i);
    }
    if (!(variance > 0)) {
      scores_.setZero();
      squares_.setZero();
      return;
    }
    root_(j, j) = std::sqrt(variance);
    score *= 1 / root_(j, j);
    squares_ += score.cwiseAbs2();
  }
  squares_ = squares_.cwiseMin(kLargestSquare);
}

double Scores::exponent(Index cell) const {
  double sum = (*log_p_)[cell];
  for (Index j = 1; j < solver_->frame().width(); ++j) {
    sum += solver_->frame().features()(cell, j) * solver_->multipliers()[j];
  }
  return sum;
}

double Scores::log_mass(Index cell) const {
  return std::log(mass_[heaviest_]) + std::min(exponent(cell) - exponent(heaviest_), 0.0);
}

void Scores::write_steps(Vector& steps) const {
  const Index gaps = scores_.rows() - 1;
  steps.setZero(gaps);
  for (Index j = 0; j < scores_.cols(); ++j) {
    steps += (scores_.col(j).tail(gaps) - scores_.col(j).head(gaps)).cwiseAbs2();
  }
  steps = steps.cwiseSqrt();
}

}  // namespace sanov
