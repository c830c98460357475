#include "intervals.h"

#include <algorithm>
#include <cmath>

#include "order_statistics.h"

namespace sanov {
namespace {

// An edge this many standard errors away is as good as none.
constexpr double kFarEdge = 40;

// The variance of column `wanted`, given each of the others to within its own variance in `noise`.
double variance_given(Matrix covariance, const Vector& noise, Index wanted) {
  for (Index j = 0; j < noise.size(); ++j) {
    const double pivot = covariance(j, j) + noise[j];
    if (j == wanted || !(pivot > 0)) continue;
    const Vector column = covariance.col(j);
    for (Index i = 0; i < noise.size(); ++i) covariance.col(i) -= column * (column[i] / pivot);
  }
  return covariance(wanted, wanted);
}

}  // namespace

double interval_term(Projector& projector, const Problem& problem) {
  const Face& face = projector.geometry()->face;
  const Indices& measured = projector.geometry()->resolution.columns;
  const auto is_interval = [&](Index column) {
    const Index component = face.columns[column].component;
    return face.columns[column].window > 0 && problem.steps.col(component).isZero(0);
  };
  if (std::none_of(measured.begin(), measured.end(), is_interval)) return 0;

  const Index size = length(measured);
  const Vector& mass = projector.scores().mass();
  const auto values = [&](Index i) { return face.features.col(measured[i]).head(face.size()); };
  Vector means(size);
  Vector noise(size);
  Matrix covariance(size, size);
  for (Index j = 0; j < size; ++j) {
    means[j] = values(j).dot(mass);
    noise[j] = std::pow(face.columns[measured[j]].window, 2) / 12;
    for (Index i = 0; i <= j; ++i) {
      const auto products = (values(i).array() - means[i]) * (values(j).array() - means[j]);
      covariance(i, j) = covariance(j, i) = (products * mass.array()).sum() / problem.n;
    }
  }

  const Vector multipliers = projector.multipliers();
  double term = 0;
  for (Index j = 0; j < size; ++j) {
    if (!is_interval(measured[j])) continue;
    const Column& column = face.columns[measured[j]];
    const double error = std::sqrt(variance_given(covariance, noise, j));
    const double slope = -problem.n * multipliers[column.component] * error;
    // A mean that the others determine has no edge to fall across.
    if (!(error > 0) || !std::isfinite(slope)) continue;
    const double mean = slope == 0 ? std::clamp(means[j], column.lower, column.upper)
                                   : (slope < 0 ? column.lower : column.upper);
    const double low = std::max((column.lower - mean) / error, -kFarEdge);
    const double high = std::min((column.upper - mean) / error, kFarEdge);
    const double probability =
        log_gaussian_mean(slope, 1, low, high) + std::log((high - low) / std::sqrt(kTwoPi));
    const double flat = -std::log(std::hypot(1, kTwoPi * std::pow(error / column.window, 2))) / 2;
    term += probability - flat;
  }
  return term;
}

}  // namespace sanov
