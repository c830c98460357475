#include "design.h"

#include <Eigen/Cholesky>
#include <cmath>

namespace sanov {
namespace {

// Normal posteriors whose precisions have the ratio E are about sqrt(1 - det(E)^kPower) apart.
constexpr double kPower = 0.125;
// Two values are confused if the statistic keeps less than this share of their distance.
constexpr double kConfusedShare = 0.1;
// Confusion with one value in this many costs as much as half the posterior.
constexpr double kRivals = 10;
// Beyond this many times that share, the chance of confusion is nothing.
constexpr double kFarthestRival = 25;
// Keeps the slope of the square root finite.
constexpr double kLeastSquaredLoss = 1e-12;

// The statistic under one parameter value.
struct Local {
  Matrix cross;  // The covariance of the basis with the components.
  // The inverse root of their covariance. The inverse itself loses too much under heavy tails.
  Matrix whitening;
};

// From the part of the scores that the components cannot predict.
double add_near_loss(const DesignProblem& problem, Index value, const MatrixView& coefficients,
                     const Local& local, Matrix& gradient) {
  const Index count = problem.floors.rows();
  const Matrix scores = problem.scores.middleCols(value * count, count);
  const Matrix seen = local.whitening * (coefficients.transpose() * scores);
  const Matrix slopes = local.whitening.transpose() * seen;
  const Eigen::LDLT<Matrix> kept(problem.floors.middleCols(value * count, count) +
                                 seen.transpose() * seen);
  const double overlap = std::pow(kept.vectorD().prod(), kPower);
  const double loss = std::sqrt(std::fmax(1 - overlap, 0) + kLeastSquaredLoss);
  const double factor = problem.weights[value] * kPower * overlap / loss;
  gradient -= factor * (scores - local.cross * slopes) * kept.solve(slopes.transpose());
  return problem.weights[value] * loss;
}

// From other values with nearly the same means. Without it, a location's best statistic is
// periodic.
double add_far_loss(const DesignProblem& problem, Index value, const Matrix& means,
                    const Local& local, Matrix& gradient, Matrix& mean_gradient) {
  const Matrix gaps = local.whitening * (means.colwise() - means.col(value));
  Indices rivals;
  std::vector<double> rates;
  double confusion = 0;
  for (Index other = 0; other < means.cols(); ++other) {
    const double unit = kConfusedShare * problem.distances(other, value);
    const double distance = gaps.col(other).squaredNorm();
    if (distance >= kFarthestRival * unit) continue;
    const double share = kRivals * problem.weights[other] * std::exp(-distance / unit);
    confusion += share;
    rivals.push_back(other);
    rates.push_back(-share / unit);
  }
  Matrix slopes(means.rows(), length(rivals));
  for (Index i = 0; i < length(rivals); ++i) slopes.col(i) = gaps.col(rivals[i]);
  slopes = local.whitening.transpose() * slopes;
  Matrix pulls(means.rows(), length(rivals));
  const double factor = 2 * problem.weights[value] / ((1 + confusion) * (1 + confusion));
  for (Index i = 0; i < length(rivals); ++i) {
    pulls.col(i) = factor * rates[i] * slopes.col(i);
    mean_gradient.col(rivals[i]) += pulls.col(i);
  }
  mean_gradient.col(value) -= pulls.rowwise().sum();
  gradient.noalias() -= local.cross * (pulls * slopes.transpose());
  return problem.weights[value] * confusion / (1 + confusion);
}

}  // namespace

DesignLoss design_loss(const DesignProblem& problem, const MatrixView& coefficients) {
  const Index basis = coefficients.rows();
  const Index size = coefficients.cols();
  const Matrix means = coefficients.transpose() * problem.means;
  Matrix mean_gradient = Matrix::Zero(size, means.cols());
  DesignLoss loss{0, Matrix::Zero(basis, size)};
  for (Index value = 0; value < means.cols(); ++value) {
    Local local;
    local.cross = problem.covariances.middleCols(value * basis, basis) * coefficients;
    const Matrix covariance = coefficients.transpose() * local.cross;
    local.whitening = covariance.llt().matrixL().solve(Matrix::Identity(size, size));
    loss.value += add_near_loss(problem, value, coefficients, local, loss.gradient);
    loss.value += add_far_loss(problem, value, means, local, loss.gradient, mean_gradient);
  }
  loss.gradient += problem.means * mean_gradient.transpose();
  return loss;
}

}  // namespace sanov
