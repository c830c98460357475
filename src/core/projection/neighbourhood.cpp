#include "neighbourhood.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sanov {
namespace {

// Added to each variance, as a share of it, against cancellation.
constexpr double kPivotRidge = 1e-13;
constexpr double kLeastPivot = 1e-200;

// Replaces a small positive definite matrix by its inverse, and returns its log determinant.
double invert(Matrix& matrix) {
  const Index size = matrix.rows();
  double log_determinant = 0;
  for (Index k = 0; k < size; ++k) {
    const double pivot = std::max(matrix(k, k), kLeastPivot);
    log_determinant += std::log(pivot);
    matrix(k, k) = 1;
    for (Index j = 0; j < size; ++j) matrix(k, j) /= pivot;
    for (Index i = 0; i < size; ++i) {
      if (i == k) continue;
      const double factor = std::exchange(matrix(i, k), 0);
      for (Index j = 0; j < size; ++j) matrix(i, j) -= factor * matrix(k, j);
    }
  }
  return log_determinant;
}

}  // namespace

Neighbourhood::Neighbourhood(Index count, Vector blur, double n)
    : blur_(std::move(blur)),
      n_(n),
      products_(count + 2, count + 2),
      precision_(count, count),
      slope_(count),
      centre_(count) {}

void Neighbourhood::look_from(const Frame& frame, const Vector& multipliers, const Vector& mass) {
  const Index size = frame.width() - 1;
  const Index bounded = frame.width() - blur_.size();
  const Matrix& mixing = frame.mixing();
  effects_ = mixing.block(bounded - count(), 1, count(), size).transpose();
  tilt_ = effects_.transpose().lazyProduct(multipliers.tail(size));
  noise_.setZero(size);
  resting_.setZero(size);
  for (Index j = bounded; j <= size; ++j) {
    // A bound that pushes also holds its sum, to within about one over its multiplier.
    const double push = mixing(j, j) * multipliers[j];
    const double blur = blur_[j - bounded];
    noise_[j - 1] = mixing(j, j) * mixing(j, j) / (n_ * (1 / (blur * blur) + push * push));
    resting_[j - 1] = frame.features().col(j).head(mass.size()).dot(mass);
  }
  root_.resize(size, size);
  whitened_.resize(size, count() + 2);
}

void Neighbourhood::measure(const Matrix& covariance) { measure(resting_, covariance, resting_); }

// Cholesky's factor and the forward substitution go together, a row at a time.
double Neighbourhood::measure(const Vector& mean, const Matrix& covariance, const Vector& offset) {
  const Index count = effects_.cols();
  products_.setZero();
  for (Index j = 0; j < effects_.rows(); ++j) {
    for (Index c = 0; c < count; ++c) whitened_(j, c) = effects_(j, c);
    whitened_(j, count) = mean[j] - resting_[j];
    whitened_(j, count + 1) = offset[j];
    double variance = covariance(j, j) + noise_[j];
    const double ridge = kPivotRidge * std::abs(variance) + kLeastPivot;
    for (Index i = 0; i < j; ++i) {
      double entry = covariance(j, i);
      for (Index k = 0; k < i; ++k) entry -= root_(j, k) * root_(i, k);
      root_(j, i) = entry *= root_(i, i);
      variance -= entry * entry;
      for (Index c = 0; c < count + 2; ++c) whitened_(j, c) -= entry * whitened_(i, c);
    }
    root_(j, j) = 1 / std::sqrt(std::max(variance, 0.0) + ridge);  // Its inverse, to multiply by.
    for (Index c = 0; c < count + 2; ++c) {
      whitened_(j, c) *= root_(j, j);
      for (Index d = 0; d <= c; ++d) products_(c, d) += whitened_(j, c) * whitened_(j, d);
    }
  }
  return products_(count + 1, count + 1);
}

void Neighbourhood::find_shortfall() {
  covariance_ = products_.topLeftCorner(count(), count()).selfadjointView<Eigen::Lower>();
  covariance_.diagonal() *= 1 + kPivotRidge;
  invert(covariance_);
  const double width = slabs[0].upper - slabs[0].lower;
  shortfall = 1 / (1 / covariance_(0, 0) + n_ / (kUniformVariance * width * width));
}

// With the variance held, the mean square grows as the square of the mean, and its slope then
// stiffens or loosens the mean. Returns the log of the factor, which must stay positive.
double Neighbourhood::bend_covariance() {
  const double variance = covariance_(0, 0);
  const double plain = 1 + 2 * tilt_[1] * variance / n_;
  const double factor = plain > 0.5 ? plain : 0.25 / (1 - plain);
  const double shrinkage = (1 - 1 / factor) / variance;
  centre_ = covariance_.col(0);
  covariance_.noalias() -= shrinkage * centre_.lazyProduct(centre_.transpose());
  return std::log(factor);
}

double Neighbourhood::log_factor(double weight, double tolerance) {
  const Index count = effects_.cols();
  const Index offset = count + 1;
  const double share = weight / (1 + weight * products_(offset, offset));  // Sherman and Morrison.
  const auto product = [&](Index c, Index d) {
    return products_(c, d) - share * products_(offset, c) * products_(offset, d);
  };
  for (Index c = 0; c < count; ++c) {
    for (Index d = 0; d <= c; ++d) precision_(d, c) = precision_(c, d) = product(c, d) / n_;
    precision_(c, c) += kPivotRidge * products_(c, c) / n_;
    slope_[c] = product(count, c) - tilt_[c];
  }
  covariance_ = precision_;
  log_peak_ = (invert(covariance_) - static_cast<double>(count) * std::log(kTwoPi)) / 2;
  const double log_bend = is_curved ? bend_covariance() : 0;
  const Index square = is_curved ? 1 : 0;
  const auto slope = slope_ - shortfall * precision_.col(square);
  shortfall_cost_ = shortfall * shortfall * precision_(square, square) / 2;
  centre_ = covariance_.lazyProduct(slope);
  const double log_whole = (slope.dot(centre_) - log_bend) / 2 - log_peak_ +
                           shortfall * product(count, square) - shortfall_cost_;
  const double log_integral =
      log_whole + box_.log_probability(slabs, centre_, covariance_, tolerance);
  const double squared = centre_.dot(precision_.lazyProduct(centre_));
  distance_ = std::sqrt(std::max(squared, 0.0));
  return log_integral - (slope_ + tilt_).dot(centre_) + squared / 2;
}

void Neighbourhood::subtract_centre(Vector& mean) const {
  mean -= effects_.lazyProduct(centre_) / n_;
}

}  // namespace sanov
