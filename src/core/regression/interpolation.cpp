#include "interpolation.h"

#include <array>
#include <cmath>

namespace sanov::regression {
namespace {

constexpr Index kMostAxes = 3;
constexpr double kMostNodes = 30000;

// A score z lies at z / sqrt(1 + (z / kHorizon)^2) on the lattice, whose nodes fill a ball.
constexpr double kHorizon = 8;
constexpr double kRadius = 7.2;

// A cubic through larger departures from the quadratic could swing up into a false mode.
constexpr double kLargestRest = 30;

using Weights = std::array<double, 4>;

Weights cubic_weights(double t) {
  return {-t * (t - 1) * (t - 2) / 6, (t + 1) * (t - 1) * (t - 2) / 2, -(t + 1) * t * (t - 2) / 2,
          (t + 1) * t * (t - 1) / 6};
}

double along(const Weights& weights, const double* values) {
  return weights[0] * values[0] + weights[1] * values[1] + weights[2] * values[2] +
         weights[3] * values[3];
}

}  // namespace

Interpolation::Interpolation(const LogLikelihood& f, const Vector& centre, const Matrix& root,
                             double step)
    : step_(step), side_(2 * static_cast<Index>(kRadius / step) + 1) {
  const Index axes = centre.size();
  const double nodes = std::pow(static_cast<double>(side_), static_cast<double>(axes));
  if (axes > kMostAxes || nodes > kMostNodes) return;
  quadratic_ = Quadratic(f, centre, root);
  whitening_ = lower_inverse(root);
  level_ = f(centre.data());
  rests_.assign(static_cast<std::size_t>(nodes), std::nan(""));
  Vector x(axes);
  for (Index visit = 0; visit < length(rests_); ++visit) {
    // Back and forth, so that each solve starts from a neighbour's.
    Index node = 0;
    double radius = 0;
    x = centre;
    for (Index i = 0, stride = 1; i < axes; ++i, stride *= side_) {
      const Index count = visit / stride % side_;
      const Index place = visit / (stride * side_) % 2 == 0 ? count : side_ - 1 - count;
      const double t = step * static_cast<double>(2 * place + 1 - side_) / 2;
      node += place * stride;
      radius += t * t;
      x += root.col(i) * (t / std::sqrt(1 - t * t / (kHorizon * kHorizon)));
    }
    if (radius > kRadius * kRadius) continue;
    const double rest = f(x.data()) - level_ - quadratic_(x.data());
    if (std::abs(rest) < kLargestRest) rests_[node] = rest;
  }
}

double Interpolation::operator()(const double* x) const {
  const Index axes = whitening_.rows();
  if (is_empty()) return std::nan("");
  std::array<Weights, kMostAxes> weights{};
  const double* corner = rests_.data();
  for (Index i = 0, stride = 1; i < axes; ++i, stride *= side_) {
    double z = 0;
    for (Index j = 0; j <= i; ++j) z += whitening_(i, j) * (x[j] - quadratic_.centre[j]);
    const double place = z / (step_ * std::sqrt(1 + z * z / (kHorizon * kHorizon))) +
                         static_cast<double>(side_ - 1) / 2;
    if (!(place >= 1 && place < static_cast<double>(side_ - 2))) return std::nan("");
    const auto below = static_cast<Index>(place);
    weights[i] = cubic_weights(place - static_cast<double>(below));
    corner += (below - 1) * stride;
  }
  const auto plane = [&](const double* first) {
    Weights rows{};
    for (Index i = 0; i < 4; ++i) rows[i] = along(weights[0], first + i * side_);
    return along(weights[1], rows.data());
  };
  double rest = 0;
  if (axes == 1) rest = along(weights[0], corner);
  if (axes == 2) rest = plane(corner);
  for (Index i = 0; axes == 3 && i < 4; ++i)
    rest += weights[2][i] * plane(corner + i * side_ * side_);
  return level_ + quadratic_(x) + rest;
}

}  // namespace sanov::regression
