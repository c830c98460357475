#include "quadratic.h"

#include <Eigen/Cholesky>

#include <cmath>
#include <utility>

#include "../posterior/algebra.h"

namespace sanov::regression {
namespace {

constexpr int kMostShrinkings = 6;
constexpr double kShrinkage = 0.25;
constexpr double kJitter = 1e-10;

// In units of the steps. False if a value is not finite.
bool differences(const LogLikelihood& f, const Vector& at, const Matrix& steps, Vector& gradient,
                 integration::Square& curvature) {
  const double middle = f(at.data());
  double total = middle;
  // The slope and the curvature along a step.
  const auto along = [&](const Vector& step) {
    const double up = f(Vector(at + step).data());
    const double down = f(Vector(at - step).data());
    total += up + down;
    return std::pair{(up - down) / 2, 2 * middle - up - down};
  };
  for (Index i = 0; i < at.size(); ++i) {
    std::tie(gradient[i], curvature(i, i)) = along(steps.col(i));
    for (Index j = 0; j < i; ++j) {
      const double both = along((steps.col(i) + steps.col(j)) / std::sqrt(2.0)).second;
      curvature(i, j) = curvature(j, i) = both - (curvature(i, i) + curvature(j, j)) / 2;
    }
  }
  return std::isfinite(total);
}

}  // namespace

Quadratic::Quadratic(const LogLikelihood& f, Vector at, Matrix steps)
    : centre(std::move(at)),
      gradient(Vector::Zero(centre.size())),
      curvature(Matrix::Zero(centre.size(), centre.size())) {
  const Index size = centre.size();
  Vector slopes(size);
  integration::Square bends(size);
  for (int tries = 0; !differences(f, centre, steps, slopes, bends); ++tries) {
    if (tries == kMostShrinkings) return;
    steps *= kShrinkage;
  }
  const Matrix inverse = lower_inverse(steps);
  const integration::Square axes = bends.diagonalise();
  for (Index k = 0; k < size; ++k) {
    Vector axis = Vector::Zero(size);
    for (Index i = 0; i < size; ++i) axis += axes(i, k) * inverse.row(i).transpose();
    gradient += slopes[k] * inverse.row(k).transpose();
    for (Index i = 0; i < size; ++i) curvature.col(i) += std::abs(bends(k, k)) * axis[i] * axis;
  }
}

Matrix lower_inverse(const Matrix& lower) {
  return lower.triangularView<Eigen::Lower>().solve(Matrix::Identity(lower.rows(), lower.cols()));
}

Matrix scatter_root(const Matrix& columns) {
  const Matrix centred = columns.colwise() - columns.rowwise().mean();
  Matrix scatter = centred * centred.transpose();
  scatter /= static_cast<double>(columns.cols());
  for (Index i = 0; i < scatter.rows(); ++i) {
    scatter(i, i) +=
        kJitter * scatter(i, i) + std::pow(kJitter * (std::abs(columns(i, 0)) + kJitter), 2);
  }
  return scatter.llt().matrixL();
}

}  // namespace sanov::regression
