#include "design.h"

#include <Eigen/Cholesky>
#include <cmath>

#include "../kernel/kernel.h"

namespace sanov {
namespace {

// Normal posteriors whose precisions have the ratio E are about sqrt(1 - det(E)^kPower) apart.
constexpr double kPower = 0.125;
// Two values are confused if the statistic keeps less than this share of their distance.
constexpr double kConfusedShare = 0.1;
// Confusion with one value in this many costs as much as half the posterior.
constexpr double kRivals = 10;
// Stands for the distance between values that no statistic tells apart.
constexpr double kTiny = 1e-100;
// Keeps the slope of the square root finite.
constexpr double kLeastSquaredLoss = 1e-12;

Matrix with_padding(const Matrix& matrix) {
  Matrix result = Matrix::Zero(padded(matrix.rows()), matrix.cols());
  result.topRows(matrix.rows()) = matrix;
  return result;
}

// `left` must be padded, and `right` whole columns. Eigen's own product would be held to the oldest
// instruction set.
Matrix times(const Matrix& left, const Eigen::Ref<const Matrix>& right) {
  Matrix product(left.rows(), right.cols());
  kernel().multiply({left.data(), left.rows(), left.cols()}, right.data(), right.cols(),
                    product.data());
  return product;
}

// The statistic under one parameter value, and how well it predicts the scores there.
struct Local {
  Local(const DesignProblem& problem, Index value, const MatrixView& coefficients) {
    const Index basis = coefficients.rows();
    const Index size = coefficients.cols();
    const Index count = problem.floors.rows();
    const auto covariance = problem.covariances.middleCols(value * basis, basis);
    const Matrix components = with_padding(coefficients.transpose());
    cross = times(components, covariance).topRows(size).transpose();
    whitening.setIdentity(size, size);
    times(components, cross).topRows(size).llt().matrixL().solveInPlace(whitening);
    scores = problem.scores.middleCols(value * count, count);
    const Matrix seen = whitening * (coefficients.transpose() * scores);
    slopes = whitening.transpose() * seen;
    const Eigen::LDLT<Matrix> kept(problem.floors.middleCols(value * count, count) +
                                   seen.transpose() * seen);
    const double overlap = std::pow(kept.vectorD().prod(), kPower);
    const double distance = std::sqrt(std::fmax(1 - overlap, 0) + kLeastSquaredLoss);
    loss = problem.weights[value] * distance;
    pulls = problem.weights[value] * kPower * overlap / distance * kept.solve(slopes.transpose());
  }

  Matrix cross;  // The covariance of the basis with the components.
  // The inverse root of their covariance. The inverse itself loses too much under heavy tails.
  Matrix whitening;
  Matrix scores;
  Matrix slopes;  // Of the scores' regression on the components.
  double loss;    // From the part of the scores that this leaves.
  Matrix pulls;   // Takes that part to the loss's downward gradient.
};

// From other values with nearly the same means. Without it, a location's best statistic is
// periodic. `means` and its gradient have a row for each value, and padding.
double add_far_loss(const DesignProblem& problem, Index value, const Matrix& means,
                    const Local& local, Matrix& gradient, Matrix& mean_gradient) {
  const Index values = problem.weights.size();
  const Matrix gaps = times(means.rowwise() - means.row(value), local.whitening.transpose());
  const Eigen::ArrayXd units = (kConfusedShare * problem.distances.col(value).array()).max(kTiny);
  Eigen::ArrayXd shares = Eigen::ArrayXd::Zero(values);
  for (Index j = 0; j < gaps.cols(); ++j) shares -= gaps.col(j).head(values).array().square();
  shares = (units > kTiny).select(shares / units, -kInfinity);
  kernel().exp(shares.data(), values, 0);
  shares *= kRivals * problem.weights.array();
  const double confusion = shares.sum();
  Vector rates = Vector::Zero(means.rows());
  rates.head(values) = shares / units * (-2 * problem.weights[value] / std::pow(1 + confusion, 2));
  const Matrix slopes = times(gaps, local.whitening);
  mean_gradient.noalias() += rates.asDiagonal() * slopes;
  mean_gradient.row(value).noalias() -= rates.transpose() * slopes;
  Matrix spread(means.cols(), means.cols());
  kernel().gram({slopes.data(), slopes.rows(), slopes.cols()}, rates.data(), spread.data());
  gradient.noalias() -= local.cross * spread;
  return problem.weights[value] * confusion / (1 + confusion);
}

}  // namespace

DesignLoss design_loss(const DesignProblem& problem, const MatrixView& coefficients) {
  const Index values = problem.weights.size();
  const Matrix means = with_padding(problem.means.transpose() * coefficients);
  Matrix mean_gradient = Matrix::Zero(means.rows(), means.cols());
  DesignLoss loss{0, Matrix::Zero(coefficients.rows(), coefficients.cols())};
  for (Index value = 0; value < values; ++value) {
    const Local local(problem, value, coefficients);
    loss.value += local.loss;
    loss.gradient.noalias() -= (local.scores - local.cross * local.slopes) * local.pulls;
    loss.value += add_far_loss(problem, value, means, local, loss.gradient, mean_gradient);
  }
  loss.gradient += problem.means * mean_gradient.topRows(values);
  return loss;
}

DesignCurvature design_curvature(const DesignProblem& problem, const MatrixView& coefficients) {
  const Index basis = coefficients.rows();
  const Index size = coefficients.cols();
  const Index values = problem.means.cols();
  DesignCurvature curvature{Matrix(basis, basis * values), Matrix(size, size * values)};
  for (Index value = 0; value < values; ++value) {
    const Local local(problem, value, coefficients);
    const Matrix explained = local.cross * local.whitening.transpose();
    curvature.rows.middleCols(value * basis, basis).noalias() =
        problem.covariances.middleCols(value * basis, basis) - explained * explained.transpose();
    curvature.columns.middleCols(value * size, size).noalias() = local.slopes * local.pulls;
  }
  return curvature;
}

}  // namespace sanov
