// What a lattice's result may be wrong by, interval by interval.
#include <algorithm>
#include <cmath>

#include "interpolant.h"
#include "lattice.h"

namespace sanov::integration {
namespace {

// Noise in the values looks like an error of interpolation this many times as large.
constexpr double kRipple = 4;

// Beyond this error, or this second difference, an interval could hold anything.
constexpr double kRoughError = 0.3;
constexpr double kRoughBend = 8;

// Where the spacing changes, the rule is off by this times the gap to the fourth times a third
// divided difference. That is four times what it does to the mass, to leave room for moments.
constexpr double kUnevenError = 0.4;
constexpr double kUnevenRatio = 0.99;

// Slopes are compared over this share of a gap.
constexpr double kKinkProbe = 0.1;

// Inner lines that have a cliff change their shape, and their marginal is then off by about this
// times the square of the gap between them.
constexpr double kCliffError = 4e-3;

constexpr double kGreatestRise = 50;

// The most that the log density could reach in interval k if it is concave there. This is what
// shows a needle between two nodes.
double ceiling(const Reals& t, const Reals& y, Index k) {
  const double gap = t[k + 1] - t[k];
  double bound = kInfinity;
  if (k > 0 && y[k] > -kInfinity) {
    bound = y[k] + std::max(y[k] - y[k - 1], 0.0) * gap / (t[k] - t[k - 1]);
  }
  if (k + 2 < length(t) && y[k + 1] > -kInfinity) {
    const double rise = std::max(y[k + 1] - y[k + 2], 0.0) * gap / (t[k + 2] - t[k + 1]);
    bound = std::min(bound, y[k + 1] + rise);
  }
  return std::max(
      {y[k], y[k + 1], bound < kInfinity ? std::min(bound, kGreatestRise) : -kInfinity});
}

double third_difference(const double* t, const double* f) {
  std::array<double, 3> slopes{};
  for (int i = 0; i < 3; ++i) slopes[i] = (f[i + 1] - f[i]) / (t[i + 1] - t[i]);
  return ((slopes[2] - slopes[1]) / (t[3] - t[1]) - (slopes[1] - slopes[0]) / (t[2] - t[0])) /
         (t[3] - t[0]);
}

}  // namespace

// Where the knots are uneven this is better than the rule's own sum. It is Gauss's rule of three
// nodes in each interval.
double Lattice::interpolated_mass() const {
  const Interpolant interpolant(t_, log_density_);
  double mass = 0;
  for (Index k = 0; k + 1 < length(t_); ++k) {
    const double half = (t_[k + 1] - t_[k]) / 2;
    const double offset = half * std::sqrt(3.0 / 5);
    const auto at = [&](double shift) { return std::exp(interpolant.at(k, t_[k] + half + shift)); };
    const bool is_smooth = interpolant.error(k) < kRoughError;
    mass += half * (is_smooth ? (5 * at(-offset) + 8 * at(0) + 5 * at(offset)) / 9
                              : density_[k] + density_[k + 1]);
  }
  return mass;
}

Reals Lattice::interval_errors(const std::vector<Node>& nodes) const {
  const Index count = length(t_) - 1;
  const Reals& y = log_density_;
  const Interpolant interpolant(t_, y);
  Reals errors(count);
  Reals ripples(count);
  for (Index k = 0; k < count; ++k) {
    const double gap = t_[k + 1] - t_[k];
    const double mass = gap * (density_[k] + density_[k + 1]) / 2;
    ripples[k] = kRipple * std::max(nodes[knots_[k].node].noise, nodes[knots_[k + 1].node].noise);
    const double error = interpolant.error(k);
    const double bend = 8 * (interpolant.at(k, t_[k] + gap / 2) - (y[k] + y[k + 1]) / 2);
    if (!(error < kRoughError + ripples[k] && bend < kRoughBend)) {
      errors[k] = gap * std::exp(ceiling(t_, y, k));
      continue;
    }
    errors[k] = mass * std::max(error - ripples[k], 0.0);
    if (nodes[knots_[k].node].has_cliff || nodes[knots_[k + 1].node].has_cliff) {
      errors[k] += kCliffError * mass * gap * gap;
    }
    // The trapezoid rule's error on a normal density, by Poisson's summation formula.
    if (bend > 1) errors[k] += 2 * mass * std::exp(bend / 8 - kTwoPi * kTwoPi / (2 * bend));

    // A kink at a knot leaves both its intervals smooth, but not the rule. It shows as a parting of
    // their polynomials.
    for (const Index other : {k - 1, k + 1}) {
      if (other < 0 || other == count || !(interpolant.error(other) < kRoughError)) continue;
      const Index knot = std::max(k, other);
      const double near = t_[knot] + (other < k ? gap : -gap) * kKinkProbe;
      const double parting = std::abs(interpolant.at(k, near) - interpolant.at(other, near));
      errors[k] += gap * density_[knot] * std::max(parting / kKinkProbe - ripples[k], 0.0) / 24;
    }

    const bool is_uneven =
        (k > 0 ? t_[k] - t_[k - 1] < kUnevenRatio * gap : t_[k] == bounds_[0]) ||
        (k + 1 < count ? t_[k + 2] - t_[k + 1] < kUnevenRatio * gap : t_[k + 1] == bounds_[1]);
    if (!is_uneven) continue;
    const Index first = std::clamp<Index>(k - 1, 0, std::max<Index>(count - 3, 0));
    const double third = count < 3 ? mass : third_difference(&t_[first], &density_[first]);
    errors[k] +=
        std::max(kUnevenError * std::pow(gap, 4) * std::abs(third) - mass * ripples[k], 0.0);
  }
  for (const Probe& witness : witnesses_) {
    if (witness.z < t_.front() || witness.z > t_.back()) continue;
    const Index k = interval_of(t_, witness.z);
    const double seen = std::exp(witness.value - top_);
    const double expected = std::exp(std::min(interpolant.at(k, witness.z), 0.0));
    errors[k] = std::max(errors[k], (t_[k + 1] - t_[k]) * (seen * (1 - ripples[k]) - expected));
  }
  return errors;
}

}  // namespace sanov::integration
