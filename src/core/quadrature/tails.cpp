#include "tails.h"

#include <algorithm>
#include <cmath>

#include "../family/special.h"

namespace sanov {
namespace {

// The bulk of a sample lies within this many of its scale from its centre.
constexpr double kBulk = 7;

// Rates of growth that differ by less than this factor, over four decades, count as the same.
constexpr double kSameGrowth = 3;

// A least value that is only probed may be too high by this share of its distance from the mean.
constexpr double kProbingMargin = 0.01;

// A sample can reach its bound, and rounding must not put it outside.
constexpr double kBoundSlack = 1e-7;

// Points `factors` times as far out as the bulk, or as near to a finite end.
std::vector<double> tail_points(const Interval& range, Place place, Side side, bool is_whole,
                                std::vector<double> factors) {
  for (double& x : factors) {
    x = std::isfinite(range[side]) ? range[side] + (place.centre - range[side]) / x
                                   : place.centre + outward(side) * kBulk * place.scale * x;
    if (is_whole) x = std::round(x);
  }
  return factors;
}

bool all_finite(const std::vector<double>& values) {
  return std::all_of(values.begin(), values.end(), [](double x) { return std::isfinite(x); });
}

// The second rise between three values, as a multiple of the first.
double acceleration(const double* y) { return std::abs(y[2] - y[1]) / std::abs(y[1] - y[0]); }

double member_acceleration(const Family& family, const double* theta, const Interval& range,
                           Side side, const std::vector<double>& factors) {
  const std::vector<double> marks = family.landmarks(theta);
  if (marks.empty()) return kEndless;
  const Place place{marks[marks.size() / 2], (marks.back() - marks.front()) / kBulk + 1e-300};
  const std::vector<double> x =
      tail_points(range, place, side, family.traits().support.is_whole, factors);
  std::vector<double> log_mass(x.size());
  family.density_at(x)(theta, log_mass.data());
  for (std::size_t i = 0; i < x.size(); ++i) {
    log_mass[i] +=
        std::log(std::abs(x[i] - (std::isfinite(range[side]) ? range[side] : place.centre)));
  }
  return all_finite(log_mass) ? acceleration(log_mass.data()) : kEndless;
}

double density_acceleration(const Family& family, const Interval& range, Side side,
                            const std::vector<double>& factors) {
  const Traits& traits = family.traits();
  double least = kEndless;
  std::size_t first = 0;
  do {
    const double* theta = traits.heaviest_tails.data() + first;
    least = std::min(least, member_acceleration(family, theta, range, side, factors));
    first += traits.parameters;
  } while (first < traits.heaviest_tails.size());
  return least;
}

// From the range of the others, or by Samuelson's inequality.
double moment_bound(const Sums& sums, const Panels& panels, Side side) {
  const Statistic::Powers& powers = *sums.statistic.powers;
  const Interval shift{sums.lower[powers.first], sums.upper[powers.first]};
  const double mean = powers.centre + shift[side];
  const Side other = side == Side::kLower ? Side::kUpper : Side::kLower;
  const double end = panels.range()[other] + (panels.is_whole() ? outward(side) / 2 : 0);
  double reach = std::isfinite(end) ? std::max(sums.n - 1, 1.0) * std::abs(mean - end) : kEndless;
  if (powers.second) {
    const double least_shift = std::max({0.0, shift.lower, -shift.upper});
    const double variance = sums.upper[*powers.second] - least_shift * least_shift;
    if (variance >= 0) reach = std::min(reach, std::sqrt(variance * std::max(sums.n - 1, 1.0)));
  }
  return mean + outward(side) * reach * (1 + kBoundSlack);
}

// No one observation can carry more than the whole sum: h(x) - inf h <= n * (mean - inf h). These
// are the limits of each component, from that and from the same for -h.
std::vector<Interval> component_limits(const Sums& sums, const Panels& panels,
                                       const std::vector<double>& probes, Place place,
                                       const Growths& growths) {
  const auto ranges_with = [&](std::vector<Interval> ranges, const std::vector<double>& x) {
    const std::vector<double> values = sums.values_at(x, true);
    for (std::size_t i = 0; i < values.size(); ++i) {
      Interval& range = ranges[i / x.size()];
      range = {std::fmin(range.lower, values[i]), std::fmax(range.upper, values[i])};
    }
    return ranges;
  };
  const auto far_points = [&](double factor) {
    std::vector<double> x;
    for (const Side side : kSides) {
      // Unless the statistic outgrows the log density, a value beyond the probes is too improbable.
      if (std::isinf(panels.range()[side]) && growths[side] != Growth::kFaster) continue;
      const double far = tail_points(panels.range(), place, side, panels.is_whole(), {factor})[0];
      if (panels.range().holds(far)) x.push_back(far);
    }
    return x.empty() ? probes : x;
  };
  const std::vector<Interval> none(sums.statistic.size, {kEndless, -kEndless});
  const std::vector<Interval> near =
      ranges_with(ranges_with(none, {place.centre}), far_points(1e4));
  const std::vector<Interval> far = ranges_with(near, far_points(1e8));
  const std::vector<Interval> farther = ranges_with(far, far_points(1e12));
  const std::vector<Interval> all = ranges_with(farther, probes);
  std::vector<Interval> limits(near.size());
  for (std::size_t j = 0; j < limits.size(); ++j) {
    for (const Side side : kSides) {
      const Side other = side == Side::kLower ? Side::kUpper : Side::kLower;
      const double mean = Interval{sums.lower[j], sums.upper[j]}[side];
      const double room = outward(side) * (mean - all[j][other]);
      // A least value that is still falling is no bound, unless it falls no faster than a log.
      const double fall = std::abs(farther[j][other] - far[j][other]);
      if (room > 0 && room < kEndless &&
          fall <= std::max(kProbingMargin * room, 2 * std::abs(far[j][other] - near[j][other]))) {
        limits[j][side] =
            mean + outward(side) * std::max(sums.n - 1, 1.0) * (1 + kProbingMargin) * room;
      }
    }
  }
  return limits;
}

double statistic_bound(const Sums& sums, const Panels& panels, const std::vector<double>& probes,
                       Place place, const Growths& growths, Side side) {
  const std::vector<Interval> limits = component_limits(sums, panels, probes, place, growths);
  // One past the last point that obeys them. Where the statistic overflows, none does.
  const auto count_within = [&](const std::vector<double>& x) {
    const std::vector<double> values = sums.values_at(x, true);
    std::size_t count = x.size();
    const auto obeys = [&](std::size_t i) {
      for (std::size_t j = 0; j < limits.size(); ++j) {
        if (!limits[j].holds(values[j * x.size() + i])) return false;
      }
      return true;
    };
    while (count > 0 && !obeys(count - 1)) --count;
    return count;
  };
  constexpr std::size_t kStretch = 12;
  constexpr int kStretches = 12;
  double inner = place.centre;
  double outer = outward(side) * kEndless;
  std::vector<double> factors(kStretch);
  for (int stretch = 0; stretch < kStretches; ++stretch) {
    for (std::size_t i = 0; i < kStretch; ++i)
      factors[i] = std::exp2(stretch * 6 + 0.5 * static_cast<double>(i));
    const std::vector<double> x =
        tail_points(panels.range(), place, side, panels.is_whole(), factors);
    const std::size_t count = count_within(x);
    if (count > 0) {
      inner = x[count - 1];
      outer = outward(side) * kEndless;
    }
    if (count < kStretch && std::isinf(outer)) outer = x[count];
    if (count + 4 <= kStretch) break;
  }
  std::vector<double> x(64);
  for (int round = 0; round < 12 && std::isfinite(outer); ++round) {
    if (std::abs(outer - inner) < 1e-5 * std::abs(inner - place.centre)) break;
    for (std::size_t i = 0; i < x.size(); ++i) {
      x[i] =
          inner + (outer - inner) * static_cast<double>(i + 1) / static_cast<double>(x.size() + 1);
      if (panels.is_whole()) x[i] = std::round(x[i]);
    }
    const std::size_t count = count_within(x);
    if (count > 0) inner = x[count - 1];
    if (count < x.size()) outer = x[count];
  }
  // That the statistic overflows there says nothing of the sample.
  const bool is_bound = std::isfinite(outer) && all_finite(sums.values_at({outer}, true));
  return is_bound ? outer : outward(side) * kEndless;
}

}  // namespace

Growth tail_growth(const Family& family, const Sums& sums, const Interval& range, Place place,
                   Side side) {
  const bool is_whole = family.traits().support.is_whole;
  if (std::isfinite(range[side]) && (is_whole || range[side] == place.centre))
    return Growth::kSlower;
  // So far out a user's function may overflow, and is then tried nearer in.
  const std::vector<double> far{1e2, 1e6, 1e10};
  for (const std::vector<double>& factors : {far, {1, 2, 4}}) {
    const std::vector<double> h =
        sums.values_at(tail_points(range, place, side, is_whole, factors), true);
    if (!all_finite(h)) continue;
    const std::vector<double> bulk =
        sums.values_at(tail_points(range, place, side, is_whole, {1, 1.3, 1.7, 2.2, 2.9}), true);
    double fastest = 0;
    for (std::size_t j = 0; j < sums.statistic.size; ++j) {
      const double* y = h.data() + 3 * j;
      double usual = 0;
      for (std::size_t i = 5 * j; i < 5 * j + 5; ++i) usual = std::max(usual, std::abs(bulk[i]));
      // Neither rounding error nor a bounded wave is growth.
      const bool grows =
          std::abs(y[2] - y[1]) > 1e-6 * std::abs(y[2]) && std::abs(y[2]) > 2 * usual;
      if (grows && (std::isfinite(sums.lower[j]) || std::isfinite(sums.upper[j])))
        fastest = std::max(fastest, acceleration(y));
    }
    if (fastest <= kSameGrowth) return Growth::kSlower;
    // Two exponential rates cannot be compared for every theta, and a cut is right in any case.
    if (factors != far && density_acceleration(family, range, side, far) == kEndless) break;
    const double ratio = fastest / density_acceleration(family, range, side, factors);
    if (ratio > kSameGrowth) return Growth::kFaster;
    return ratio * kSameGrowth > 1 ? Growth::kEqual : Growth::kSlower;
  }
  return Growth::kFaster;
}

double sample_bound(const Sums& sums, const Panels& panels, const std::vector<double>& probes,
                    Place place, const Growths& growths, Side side) {
  if (sums.is_discounted) return outward(side) * kEndless;
  if (sums.statistic.powers) {
    const double bound = moment_bound(sums, panels, side);
    if (std::isfinite(bound)) return bound;
  }
  return statistic_bound(sums, panels, probes, place, growths, side);
}

}  // namespace sanov
