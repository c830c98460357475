#include "kink_search.h"

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

// Differences of this order are small wherever the density is smooth on the scale of a section.
constexpr std::size_t kOrder = 4;

// One stands out if it is this many times their median.
constexpr double kStandsOut = 50;

// A corner's differences shrink with the bracket until rounding hides them, by when the log density
// varies by less than this across it. A peak ceases to stand out far sooner.
constexpr double kLevel = 1e-3;

// Differences below this share of the density are rounding errors in any case.
constexpr double kInvisible = 1e-13;

// What stands out in a bracket wider than this share of the first may yet be smooth.
constexpr double kWidestKink = 1e-4;

// A bracket is even in x, not in its log, once its ends are this near in their log.
constexpr double kNearlyLinear = 0.1;

// The absolute differences of the density, as a share of its largest value.
std::vector<double> differences(std::vector<double> values, double top) {
  for (double& value : values) value = std::isfinite(value) ? std::exp(value - top) : 0;
  for (std::size_t order = 0; order < kOrder; ++order) {
    for (std::size_t i = 0; i + 1 < values.size(); ++i) values[i] = values[i + 1] - values[i];
    values.pop_back();
  }
  for (double& value : values) value = std::abs(value);
  return values;
}

}  // namespace

KinkSearch::KinkSearch(const Panel& place, Interval limits, int sections, double log_negligible)
    : bracket_(place), points_(sections + 1), log_negligible_(log_negligible) {
  const double margin = (kOrder - 1.0) / (sections - 2.0 * (kOrder - 1));
  lay({std::max(place.at(-margin), limits.lower), std::min(place.at(1 + margin), limits.upper),
       place.pivot});
}

void KinkSearch::lay(Panel bracket) {
  if (!bracket.is_linear() && std::abs(bracket.log_ratio()) < kNearlyLinear) {
    bracket = {bracket.from, bracket.to};
  }
  bracket_ = bracket;
  const auto last = static_cast<double>(points_.size() - 1);
  for (std::size_t i = 0; i < points_.size(); ++i) {
    points_[i] = std::clamp(bracket.at(static_cast<double>(i) / last), bracket.from, bracket.to);
  }
}

void KinkSearch::narrow(std::vector<double> values) {
  double top = -std::numeric_limits<double>::max();
  for (const double value : values) top = std::isfinite(value) ? std::max(top, value) : top;
  const bool is_level = top - values.front() < kLevel && top - values.back() < kLevel;
  std::vector<double> sizes = differences(std::move(values), top);
  const std::size_t worst = std::max_element(sizes.begin(), sizes.end()) - sizes.begin();
  const double peak = sizes[worst];
  const auto median = sizes.begin() + static_cast<std::ptrdiff_t>(sizes.size() / 2);
  std::nth_element(sizes.begin(), median, sizes.end());
  const bool stands_out = peak > kStandsOut * *median && peak > kInvisible;
  // A density that is steepest at an end of the stretch has its cause there or beyond.
  if (width_ == 1 && (!stands_out || worst == 0 || worst + 1 == sizes.size())) {
    state_ = State::kNothing;
  } else if (!stands_out) {
    state_ = is_level ? State::kKink : State::kPeak;
  } else {
    const auto sections = static_cast<double>(points_.size() - 1);
    width_ *= kOrder / sections;
    lay({points_[worst], points_[worst + kOrder], bracket_.pivot});
    const bool are_distinct = std::adjacent_find(points_.begin(), points_.end()) == points_.end();
    const bool is_negligible = top + std::log(bracket_.to - bracket_.from) < log_negligible_;
    if ((is_negligible && width_ < kWidestKink) || !are_distinct) state_ = State::kKink;
  }
}

Kink KinkSearch::kink(const std::vector<double>& likely) const {
  const double width = bracket_.to - bracket_.from;
  for (const double x : likely) {
    if (x >= bracket_.from && x <= bracket_.to) return {x, width};
  }
  return {bracket_.from <= 0 && bracket_.to >= 0 ? 0 : bracket_.at(0.5), width};
}

}  // namespace sanov
