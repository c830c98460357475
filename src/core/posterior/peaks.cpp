#include "peaks.h"

#include <algorithm>
#include <cmath>

namespace sanov::integration {
namespace {

// A peak's width is known once the density has fallen by between these on each side, or has a jump
// that is pinned down to this share of the width.
constexpr double kLeastFall = 0.15;
constexpr double kGreatestFall = 4;
constexpr double kJumpShare = 0.25;

constexpr double kLongestStride = 4;
constexpr double kClosestProbes = 1e-14;

// Probes closer than this share of a peak's width tell nothing new.
constexpr double kLeastProbeSeparation = 0.3;

// A peak may be higher by this many times what its neighbours suggest.
constexpr double kOptimism = 4;

constexpr double kScanGrowth = 1.7;
constexpr double kScanStep = 1.5;
constexpr double kScanReach = 8;

// Goes on beyond the `end` of the probes, whose neighbours lie `inward` of it.
void extend(const Probe* end, Index inward, Index count, double span, Reals& wanted) {
  double reach = 2 * span;
  const auto outward = static_cast<double>(-inward);
  if (const auto top = count > 2 ? parabola(end[2 * inward], end[inward], *end) : std::nullopt) {
    const double ahead = outward * (top->stretch.centre - end->z);
    if (ahead > top->stretch.scale && ahead < kLongestStride) wanted.push_back(top->stretch.centre);
    reach = std::max(ahead + std::max(ahead, 0.0) + kProbeDistance * top->stretch.scale,
                     std::abs(end[inward].z - end->z) / 2);
  }
  wanted.push_back(end->z + outward * std::clamp(reach, kClosestProbes, kLongestStride));
}

// How much higher than `top` a concave log density could be beside it.
double hidden_rise(const Probe* top) {
  const double ratio = (top[1].z - top->z) / (top->z - top[-1].z);
  double rise = 0;
  for (const double bound :
       {(top->value - top[-1].value) * ratio, (top->value - top[1].value) / ratio}) {
    if (bound < kInfinity) rise = std::max(rise, bound);
  }
  return rise;
}

// `left` and `right` are the nearest probes that are clearly lower than `top`.
void narrow(const Probe* left, const Probe* top, const Probe* right, bool is_slow, Reals& wanted) {
  const bool is_steep_left = top->value - left->value > kGreatestFall;
  const bool is_steep_right = top->value - right->value > kGreatestFall;
  // Probes of about the same height may straddle a needle, or two.
  const bool has_plateau = right - left > 3;
  const double widest = std::max(top->z - top[-1].z, top[1].z - top->z);
  const bool may_straddle =
      !has_plateau && hidden_rise(top) > kGreatestFall && widest > kClosestProbes;
  const bool is_jump = has_plateau || !is_steep_left || !is_steep_right;
  const double least_gap =
      std::max(is_jump ? kJumpShare * (right->z - left->z) : 0, kClosestProbes);
  const bool splits_left = is_steep_left && left[1].z - left->z > least_gap;
  const bool splits_right = is_steep_right && right->z - right[-1].z > least_gap;
  if (!splits_left && !splits_right && !may_straddle) return;

  const std::size_t before = wanted.size();
  if (const std::optional<Peak> peak = parabola(top[-1], *top, top[1])) {
    for (const double t : {-kProbeDistance, 0.0, kProbeDistance}) {
      const double z = peak->stretch.z(t);
      const bool is_new = std::none_of(left, right + 1, [&](const Probe& probe) {
        return std::abs(probe.z - z) < kLeastProbeSeparation * peak->stretch.scale + kClosestProbes;
      });
      if (is_new && z > left->z && z < right->z) wanted.push_back(z);
    }
  }
  if (wanted.size() > before && !is_slow) return;
  if (splits_left) wanted.push_back((left->z + left[1].z) / 2);
  if (splits_right) wanted.push_back((right->z + right[-1].z) / 2);
  if (may_straddle) wanted.push_back((top->z + top[top[1].z - top->z == widest ? 1 : -1].z) / 2);
}

}  // namespace

std::optional<Peak> parabola(const Probe& left, const Probe& middle, const Probe& right) {
  const double before = (middle.value - left.value) / (middle.z - left.z);
  const double after = (right.value - middle.value) / (right.z - middle.z);
  const double curvature = 2 * (before - after) / (right.z - left.z);
  if (!(curvature > 0 && curvature < kInfinity)) return std::nullopt;
  const double shift = (left.z - middle.z) / 2 + before / curvature;
  const double top = middle.value + curvature * shift * shift / 2;
  return Peak{{middle.z + shift, 1 / std::sqrt(curvature)}, top + std::log(kTwoPi / curvature) / 2};
}

std::vector<Peak> find_peaks(const std::vector<Probe>& probes, double negligible, bool is_slow,
                             Reals& wanted) {
  std::vector<Peak> peaks;
  const Probe* first = probes.data();
  const Probe* last = &probes.back();
  for (const Probe* top = first; top <= last; ++top) {
    if (top->value == -kInfinity) continue;
    // Among huge values, a smaller fall is lost in rounding.
    const double level = top->value - kLeastFall - kDependent * std::abs(top->value);
    const Probe* left = top;
    const Probe* right = top;
    while (left > first && left->value > level && left[-1].value < top->value) --left;
    while (right < last && right->value > level && right[1].value <= top->value) ++right;
    const bool is_open_left = left->value > level;
    const bool is_open_right = right->value > level;
    if ((is_open_left && left > first) || (is_open_right && right < last)) continue;

    const double span = right->z - left->z;
    if (is_open_left) extend(first, 1, length(probes), span, wanted);
    if (is_open_right) extend(last, -1, length(probes), span, wanted);
    if (is_open_left || is_open_right) continue;

    // Where the density is not concave, it could rise by as much as it falls.
    double rise = hidden_rise(top);
    for (const Probe* side : {left, right}) {
      if (side->value > -kInfinity) rise = std::max(rise, top->value - side->value);
    }
    if (top->value + kOptimism * rise + std::log(span) > negligible) {
      narrow(left, top, right, is_slow, wanted);
    }
    const auto capped = [&](const Probe* side) {
      return Probe{side->z, std::max(side->value - top->value, -kGreatestFall)};
    };
    if (std::optional<Peak> peak = parabola(capped(left), {top->z, 0}, capped(right))) {
      peak->stretch.scale = std::min(peak->stretch.scale, span);
      peak->log_mass = top->value + std::log(std::sqrt(kTwoPi) * peak->stretch.scale);
      peaks.push_back(*peak);
    }
  }
  return peaks;
}

Reals scan_places(const Stretch& first) {
  Reals places;
  for (const double side : {-1, 1}) {
    const double end = std::max(-side * first.centre, 0.0) + kScanReach;
    for (double distance = kProbeDistance * kScanGrowth * first.scale; distance < end;) {
      places.push_back(first.centre + side * distance);
      distance = std::min(distance * kScanGrowth, distance + kScanStep);
    }
  }
  return places;
}

}  // namespace sanov::integration
