#include "intervals.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "order_statistics.h"

namespace sanov {
namespace {

// An edge this many standard errors away is as good as none.
constexpr double kFarEdge = 40;

// The components that are known exactly or within intervals, under the minimising type.
struct Measured {
  Matrix deviations;  // From their means, by cell.
  Matrix covariance;  // Of the sample means.
  Vector noise;       // The variance of a point that is spread evenly over each interval.
};

// The distribution of one sample mean given the others, in its standard errors t. To the first
// order of Edgeworth's series it is a normal's times exp(linear * t + cubic * t^3).
struct Conditional {
  double error;
  double linear = 0;
  double cubic = 0;
};

Conditional given_others(Measured all, Index wanted, const Vector& mass, double n) {
  Vector squares = Vector::Zero(mass.size());
  for (Index j = 0; j < all.noise.size(); ++j) {
    const double pivot = all.covariance(j, j) + all.noise[j];
    if (j == wanted || !(pivot > 0)) continue;
    const Vector column = all.covariance.col(j);
    squares += all.deviations.col(j).cwiseAbs2() / (n * pivot);
    for (Index i = 0; i < all.noise.size(); ++i) {
      if (i != wanted && i <= j) continue;
      all.covariance.col(i) -= column * (column[i] / pivot);
      all.deviations.col(i) -= all.deviations.col(j) * (column[i] / pivot);
    }
  }
  Conditional result{std::sqrt(all.covariance(wanted, wanted))};
  const double unit = 1 / (result.error * std::sqrt(n));
  for (Index cell = 0; cell < mass.size(); ++cell) {
    const double score = all.deviations(cell, wanted) * unit;
    const double square = squares[cell] + score * score;
    // An observation that alone moves the sums by their standard error is beyond any such series.
    const double weight = mass[cell] * score / (std::sqrt(n) * (1 + square * square / (n * n)));
    if (!std::isfinite(weight * square)) continue;
    result.linear -= weight * square / 2;
    result.cubic += weight * score * score / 6;
  }
  return result;
}

// The log integral of that density times exp(slope * t), from `low` to `high`.
double log_probability(const Conditional& law, double slope, double low, double high) {
  const double width = high - low;
  const double step = 0.2 * std::sqrt(1 + slope * slope + 1 / (width * width));
  std::array<double, 5> at{};
  for (int i = 0; i < 5; ++i) at[i] = log_gaussian_mean(slope + (i - 2) * step, 1, low, high);
  // The cumulants of t under the normal's part, by differences in the slope.
  const double mean = (at[3] - at[1]) / (2 * step);
  const double variance = (at[3] - 2 * at[2] + at[1]) / (step * step);
  const double skew = (at[4] - 2 * at[3] + 2 * at[1] - at[0]) / (2 * step * step * step);
  return at[2] + std::log(width / std::sqrt(kTwoPi)) + law.linear * mean +
         law.cubic * (skew + mean * (3 * variance + mean * mean));
}

}  // namespace

double interval_term(Projector& projector, const Problem& problem) {
  const Face& face = projector.geometry()->face;
  const Indices& columns = projector.geometry()->resolution.columns;
  const auto is_interval = [&](Index column) {
    const Index component = face.columns[column].component;
    return face.columns[column].window > 0 && problem.steps.col(component).isZero(0);
  };
  if (std::none_of(columns.begin(), columns.end(), is_interval)) return 0;

  const Index size = length(columns);
  const Vector& mass = projector.scores().mass();
  Measured all{Matrix(face.size(), size), Matrix(size, size), Vector(size)};
  Vector means(size);
  for (Index j = 0; j < size; ++j) {
    const auto values = face.features.col(columns[j]).head(face.size());
    means[j] = values.dot(mass);
    all.deviations.col(j) = values.array() - means[j];
    all.noise[j] = std::pow(face.columns[columns[j]].window, 2) / 12;
    for (Index i = 0; i <= j; ++i) {
      all.covariance(i, j) = all.covariance(j, i) =
          all.deviations.col(i).cwiseProduct(mass).dot(all.deviations.col(j)) / problem.n;
    }
  }

  const Vector multipliers = projector.multipliers();
  double term = 0;
  for (Index j = 0; j < size; ++j) {
    if (!is_interval(columns[j])) continue;
    const Column& column = face.columns[columns[j]];
    const Conditional law = given_others(all, j, mass, problem.n);
    const double slope = -problem.n * multipliers[column.component] * law.error;
    // A mean that the others determine has no edge to fall across.
    if (!(law.error > 0) || !std::isfinite(slope)) continue;
    const double mean = slope == 0 ? std::clamp(means[j], column.lower, column.upper)
                                   : (slope < 0 ? column.lower : column.upper);
    const double low = std::max((column.lower - mean) / law.error, -kFarEdge);
    const double high = std::min((column.upper - mean) / law.error, kFarEdge);
    const double flat =
        -std::log(std::hypot(1, kTwoPi * std::pow(law.error / column.window, 2))) / 2;
    term += log_probability(law, slope, low, high) - flat;
  }
  return term;
}

}  // namespace sanov
