#include "extreme_case.h"

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

// Added to each variance, as a share of the second moment, against cancellation.
constexpr double kCaseRidge = 1e-14;

}  // namespace

ExtremeCase::ExtremeCase(Index size, double n)
    : mean(size), covariance(size, size), offset(size), n_(n), squares_(size) {}

void ExtremeCase::set(const Ranking& ranking, const MatrixView& features, Index cell, Index middle,
                      double way) {
  const Index size = mean.size();
  const double share = 1 / n_;
  ranking.write_moments(cell, others_);
  const double* const means = others_.data() + 1;
  const double* products = means + size;
  for (Index j = 0; j < size; ++j) {
    squares_[j] = *products;
    for (Index i = j; i < size; ++i) {
      covariance(j, i) = covariance(i, j) = (1 - share) * (*products++ - means[i] * means[j]);
    }
    mean[j] = means[j] + share * (features(cell, j + 1) - means[j]);
    const double* column = features.col(j + 1).data() + middle;
    offset[j] = kOverlap * ((1 - way) * (column[0] - column[-1]) + way * (column[1] - column[0]));
  }
}

// It needs only one factor of the covariance, by Sherman and Morrison.
ExtremeCase::Chance ExtremeCase::density() {
  const Index size = mean.size();
  double determinant = 1;
  double miss = 0;
  double stretch = 0;
  double overlap = 0;
  for (Index j = 0; j < size; ++j) {
    const double pivot = std::max(covariance(j, j), 0.0) + kCaseRidge * squares_[j] + 1e-200;
    const double inverse = 1 / pivot;
    determinant *= pivot;
    miss += mean[j] * mean[j] * inverse;
    stretch += offset[j] * offset[j] * inverse;
    overlap += mean[j] * offset[j] * inverse;
    for (Index i = j + 1; i < size; ++i) {
      const double factor = covariance(i, j) * inverse;
      mean[i] -= factor * mean[j];
      offset[i] -= factor * offset[j];
      for (Index k = i; k < size; ++k) covariance(k, i) -= factor * covariance(k, j);
    }
  }
  const double weight = spreading(stretch);
  const double growth = 1 + weight * stretch;
  return {1 / std::sqrt(std::max(determinant * growth, 1e-300)),
          n_ * std::max(miss - weight * overlap * overlap / growth, 0.0) / 2, stretch,
          n_ * weight * overlap / growth};
}

}  // namespace sanov
