#include "interpolation.h"

#include <array>
#include <cmath>

namespace sanov::regression {
namespace {

constexpr double kMostNodes = 30000;

// A score z lies at z / sqrt(1 + (z / kHorizon)^2) on the lattice, whose nodes fill a ball.
constexpr double kHorizon = 8;
constexpr double kRadius = 7.2;

// A cubic through larger departures from the quadratic could swing up into a false mode.
constexpr double kLargestRest = 30;

using Weights = std::array<double, 4>;

Weights cubic_weights(double t) {
  const double inner = t * (t - 1) * (1.0 / 6);
  const double outer = (t + 1) * (t - 2) / 2;
  return {inner * (2 - t), outer * (t - 1), -outer * t, inner * (t + 1)};
}

// The cubic through the block of 4 by 4 by ... values that starts at `corner`.
template <Index kAxes>
inline double across(const Weights* weights, const double* corner, Index side) {
  if constexpr (kAxes == 0) {
    return *corner;
  } else {
    Index stride = 1;
    for (Index i = 1; i < kAxes; ++i) stride *= side;
    const auto part = [&](Index i) {
      return weights[kAxes - 1][i] * across<kAxes - 1>(weights, corner + i * stride, side);
    };
    return (part(0) + part(1)) + (part(2) + part(3));
  }
}

}  // namespace

Interpolation::Interpolation(const LogLikelihood& f, const Vector& centre, const Matrix& root,
                             double step)
    : side_(2 * static_cast<Index>(kRadius / step) + 1), step_(step) {
  const Index axes = centre.size();
  const double nodes = std::pow(static_cast<double>(side_), static_cast<double>(axes));
  if (axes > kMostAxes || nodes > kMostNodes) return;
  axes_ = axes;
  const Quadratic quadratic(f, centre, root);
  const Matrix whitening = lower_inverse(root);
  for (Index i = 0; i < axes; ++i) {
    scores_[i].centre = centre[i];
    scores_[i].slope = root.col(i).dot(quadratic.gradient);
    const Vector bent = quadratic.curvature * root.col(i);
    for (Index j = 0; j <= i; ++j) {
      scores_[i].whitening[j] = whitening(i, j);
      scores_[i].bends[j] = root.col(j).dot(bent) / (j == i ? 2 : 1);
    }
  }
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
    const double rest = f(x.data()) - level_ - quadratic(x.data());
    if (std::abs(rest) < kLargestRest) rests_[node] = rest;
  }
}

template <Index kAxes>
double Interpolation::interpolate(const double* x) const {
  std::array<Weights, kAxes> weights{};
  std::array<double, kAxes> z{};
  const double* corner = rests_.data();
  double value = level_;
  for (Index i = 0, stride = 1; i < kAxes; ++i, stride *= side_) {
    const Axis& axis = scores_[i];
    for (Index j = 0; j <= i; ++j) z[i] += axis.whitening[j] * (x[j] - scores_[j].centre);
    value += axis.slope * z[i];
    for (Index j = 0; j <= i; ++j) value -= axis.bends[j] * z[j] * z[i];
    const double place = z[i] / (step_ * std::sqrt(1 + z[i] * z[i] / (kHorizon * kHorizon))) +
                         static_cast<double>(side_ - 1) / 2;
    if (!(place >= 1 && place < static_cast<double>(side_ - 2))) return std::nan("");
    const auto below = static_cast<Index>(place);
    weights[i] = cubic_weights(place - static_cast<double>(below));
    corner += (below - 1) * stride;
  }
  return value + across<kAxes>(weights.data(), corner, side_);
}

double Interpolation::operator()(const double* x) const {
  if (axes_ == 1) return interpolate<1>(x);
  if (axes_ == 2) return interpolate<2>(x);
  return axes_ == kMostAxes ? interpolate<kMostAxes>(x) : std::nan("");
}

}  // namespace sanov::regression
