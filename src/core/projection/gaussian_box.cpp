#include "gaussian_box.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "truncated_gaussian.h"

namespace sanov {
namespace {

constexpr Index kMostSweeps = 30;

// A slab that is narrower than this many standard deviations gives the same site whatever the
// others do. Any other leaves at least this share of the variance, so that it can be taken out
// again.
constexpr double kThin = 0.03;
constexpr double kLeastLeft = 1e-6;

// Factors are multiplied before their log is taken, until they near the limits of doubles.
constexpr double kLeastFactor = 1e-50;

// The log of a sum of exp(slope * t) over points `step` apart, over the integral that covers them.
double log_lattice_ratio(double slope, double step) {
  const double change = std::abs(slope) * step;
  return change > 0 ? -change / 2 - std::log(-std::expm1(-change) / change) : 0;
}

}  // namespace

double GaussianBox::log_probability(const std::vector<Slab>& slabs, Vector& mean,
                                    Matrix& covariance, double tolerance) {
  const Index count = length(slabs);
  sites_.assign(count, {});
  along_.resize(mean.size());
  log_probability_ = 0;
  factor_ = 1;
  // A site is up to date unless another has moved the moments since.
  for (Index turn = 0, stale = count; stale > 0 && turn < kMostSweeps * count; ++turn) {
    Site& site = sites_[turn % count];
    const double move = site.is_final ? 0 : refit(slabs[turn % count], site, mean, covariance);
    stale = move > tolerance ? count - 1 : stale - 1;
  }
  return log_probability_ + std::log(factor_) / 2;
}

double GaussianBox::refit(const Slab& slab, Site& site, Vector& mean, Matrix& covariance) {
  const Index size = mean.size();
  double variance = 0;
  double position = 0;
  for (Index j = 0; j < size; ++j) {
    along_[j] = 0;
    for (Index i = 0; i < size; ++i) along_[j] += covariance(i, j) * slab.direction[i];
    variance += along_[j] * slab.direction[j];
    position += mean[j] * slab.direction[j];
  }
  // Narrow slabs may have fixed this direction between them.
  if (!(variance > 0)) return 0;

  // What the Gaussian and the other sites say, about this site's centre.
  const double offset = position - site.centre;
  const double slope = offset / variance - site.slope;
  const double precision = std::max(1 / variance - site.precision, kEpsilon / variance);
  TruncatedGaussian within =
      truncated_gaussian(slope, precision, slab.lower - site.centre, slab.upper - site.centre);
  const double left_slope = slope - precision * within.mean;
  const double log_integral = within.log_integral + log_lattice_ratio(left_slope, slab.step);
  log_probability_ += log_integral - site.level - offset * offset / (2 * variance);
  factor_ *= site.spread / variance;
  if (!(factor_ > kLeastFactor && factor_ < 1 / kLeastFactor))
    log_probability_ += std::log(std::exchange(factor_, 1)) / 2;

  site.centre += within.mean;
  site.is_final = std::pow(slab.upper - slab.lower, 2) * precision < kThin * kThin;
  if (!site.is_final) {
    within.variance = std::max(within.variance, kLeastLeft / precision);
    site.slope = -left_slope;
    site.precision = 1 / within.variance - precision;
    site.spread = within.variance;
    site.level = log_integral - within.mean * (slope + left_slope) / 2;
  }
  const double shift = (site.centre - position) / variance;
  const double shrinkage = 1 - within.variance / variance;
  for (Index j = 0; j < size; ++j) {
    mean[j] += shift * along_[j];
    for (Index i = 0; i < size; ++i)
      covariance(i, j) -= shrinkage / variance * along_[i] * along_[j];
  }
  return std::abs(shift) * std::sqrt(variance) + std::abs(shrinkage);
}

}  // namespace sanov
