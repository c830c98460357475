#include "place.h"

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

// The gap between landmarks, in standard deviations.
constexpr double kLandmarkGap = 2.4;

double midpoint(double lower, double upper) {
  if (std::isinf(lower) || std::isinf(upper)) return std::isinf(lower) ? upper : lower;
  return lower + (upper - lower) / 2;
}

// Where component `j` crosses `target` between neighbours of `x`, which is in increasing order.
std::vector<Interval> crossings(const Sums& sums, std::size_t j, double target,
                                std::vector<double> x, bool is_whole) {
  for (double& point : x) point = is_whole ? std::round(point) : point;
  const std::vector<double> values = sums.values_at(x, true);
  const double* y = values.data() + j * x.size();
  std::vector<Interval> found;
  for (std::size_t i = 1; i < x.size(); ++i) {
    if (std::min(y[i - 1], y[i]) <= target && std::max(y[i - 1], y[i]) > target)
      found.push_back({x[i - 1], x[i]});
  }
  return found;
}

double root_in(const Sums& sums, std::size_t j, double target, Interval bracket, bool is_whole) {
  constexpr int kSections = 32;
  for (int round = 0; round < 11; ++round) {
    std::vector<double> x;
    for (int i = 0; i <= kSections; ++i) {
      x.push_back(bracket.lower + (bracket.upper - bracket.lower) * i / kSections);
    }
    const std::vector<Interval> inner = crossings(sums, j, target, x, is_whole);
    if (!inner.empty()) bracket = inner.front();
  }
  return midpoint(bracket.lower, bracket.upper);
}

// Searches ever more decades to and from the ends, the centre and zero.
std::vector<double> far_roots(const Sums& sums, std::size_t j, double target, const Interval& range,
                              Place near, bool is_whole) {
  constexpr std::size_t kMostRoots = 4;
  for (const int decades : {2, 6, 15, 40, 100, 150, 300}) {
    std::vector<double> x;
    for (const double pivot : {range.lower, range.upper, near.centre, 0.0}) {
      for (int decade = -decades; decade <= decades; ++decade) {
        for (const Side side : kSides) {
          const double point = pivot + outward(side) * near.scale * std::pow(10.0, decade);
          if (range.holds(is_whole ? std::round(point) : point)) x.push_back(point);
        }
      }
    }
    std::sort(x.begin(), x.end());
    std::vector<double> roots;
    for (const Interval& bracket : crossings(sums, j, target, x, is_whole)) {
      if (roots.size() < kMostRoots) roots.push_back(root_in(sums, j, target, bracket, is_whole));
    }
    if (!roots.empty()) return roots;
  }
  return {};
}

}  // namespace

Place place_of(const std::vector<double>& landmarks) {
  const std::size_t middle = landmarks.size() / 2;
  const double below = landmarks[middle] - landmarks[middle > 0 ? middle - 1 : 0];
  const double above = landmarks[std::min(middle + 1, landmarks.size() - 1)] - landmarks[middle];
  const double gap = below > 0 && above > 0 ? std::sqrt(below) * std::sqrt(above) : below + above;
  return {landmarks[middle], gap / kLandmarkGap};
}

std::optional<Place> known_moments(const Sums& sums) {
  if (!sums.statistic.powers) return {};
  const Statistic::Powers& powers = *sums.statistic.powers;
  const double shift = midpoint(sums.lower[powers.first], sums.upper[powers.first]);
  if (!std::isfinite(shift)) return {};
  double variance = kUnknown;
  if (powers.second) {
    variance = midpoint(sums.lower[*powers.second], sums.upper[*powers.second]) - shift * shift;
  }
  const bool has_spread = variance > 0 && std::isfinite(variance);
  return Place{powers.centre + shift, has_spread ? std::sqrt(variance) : kUnknown};
}

std::optional<Place> far_place(const Sums& sums, const std::vector<double>& points,
                               const Interval& range, Place near, bool is_whole) {
  const std::vector<double> values = sums.values_at(points);
  std::vector<double> roots;
  for (std::size_t j = 0; j < sums.statistic.size; ++j) {
    const double* first = values.data() + j * points.size();
    const double* last = first + points.size();
    const bool is_low = std::none_of(first, last, [&](double y) { return y <= sums.upper[j]; });
    const bool is_high = std::none_of(first, last, [&](double y) { return y >= sums.lower[j]; });
    if (!is_low && !is_high) continue;
    const std::vector<double> own =
        far_roots(sums, j, is_low ? sums.upper[j] : sums.lower[j], range, near, is_whole);
    roots.insert(roots.end(), own.begin(), own.end());
  }
  if (roots.empty()) return {};
  const auto [least, most] = std::minmax_element(roots.begin(), roots.end());
  const double half = (*most - *least) / 2;
  return Place{*least + half, half > 1e-9 * std::abs(*least) ? half : kUnknown};
}

std::vector<double> landmarks_of(Place place, const Interval& range) {
  std::vector<double> landmarks;
  for (int i = -3; i <= 3; ++i) {
    const Side side = i < 0 ? Side::kLower : Side::kUpper;
    const double room = std::abs(range[side] - place.centre);
    const double offset = std::abs(i) * kLandmarkGap * place.scale;
    // Within a standard deviation or so of an end, the stretches would only crowd against it.
    const double bent = std::isinf(room) ? offset : -room * std::expm1(-offset / (room + 1e-300));
    const bool is_crowded = bent > 0.999 * room;
    landmarks.push_back(place.centre + outward(side) * (is_crowded ? room : bent));
  }
  return landmarks;
}

}  // namespace sanov
