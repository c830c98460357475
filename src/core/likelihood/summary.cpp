#include "summary.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "../family/points.h"
#include "../family/special.h"
#include "summary_conflicts.h"

namespace sanov {
namespace {

constexpr int kMiddleType = 5;
constexpr int kUsualType = 7;

// From this size on there is room for five figures at distinct ranks.
constexpr double kFiveRanks = 5;

// Under the nine types of R's quantile(), then under fivenum() and the rule that leaves the median
// out of both halves.
std::array<double, 11> ranks_by_rule(double p, double n) {
  const double np = n * p;
  const auto hinge = [&](double half) {
    return p == 0.25 ? (half + 1) / 2 : p == 0.75 ? n + 1 - (half + 1) / 2 : np + 0.5;
  };
  std::array<double, 11> ranks{std::ceil(np),
                               (std::ceil(np) + std::floor(np + 1)) / 2,
                               std::nearbyint(np),
                               np,
                               np + 0.5,
                               np + p,
                               np + (1 - p),
                               np + (p + 1) / 3,
                               np + (p / 4 + 0.375),
                               hinge(std::ceil(n / 2)),
                               hinge(std::floor(n / 2))};
  for (double& rank : ranks) rank = std::clamp(rank, 1.0, n);
  return ranks;
}

// The mean and the order figures.
std::vector<Interval> located(const Summary& summary) {
  std::vector<Interval> intervals;
  for (const OrderFigure& figure : summary.order) intervals.push_back(figure.value);
  if (summary.mean) intervals.push_back(*summary.mean);
  return intervals;
}

// If the figures leave no spread, they say only where the minimum and the maximum both lie.
void collapse_if_constant(Summary& summary) {
  const Interval mean = summary.mean.value_or(Interval());
  const double least = summary.quantile(0).lower;
  const double most = summary.quantile(1).upper;
  const bool is_constant = summary.n == 1 || (summary.sd && summary.sd->upper == 0) ||
                           most <= std::max(least, mean.lower) || mean.upper <= least;
  if (!is_constant) return;
  if (summary.n == 1) summary.sd.reset();
  if (summary.order.empty() && !summary.mean) return;
  Interval all;
  for (const Interval& figure : located(summary)) {
    all = {std::max(all.lower, figure.lower), std::min(all.upper, figure.upper)};
  }
  if (all.lower > all.upper) std::swap(all.lower, all.upper);
  summary = {summary.n, summary.quantile_type, {}, {}, {{0, all}, {1, all}}};
}

// Once every observation has its density in the likelihood, moments would only count it again.
void drop_spare_moments(Summary& summary) {
  if (!summary.mean && !summary.sd) return;
  double free = summary.n;
  for (const Ranks& ranks : ranks_of(summary)) free -= ranks.repeats ? 0 : 1;
  if (free < (summary.mean ? 2 : 1)) summary.sd.reset();
  if (free < 1) summary.mean.reset();
}

// Most rules agree that the quartiles of five values are the second and the fourth. That leaves a
// mean or an SD only three values to speak of, unless the figures contradict it.
void assume_usual_quartiles(Summary& summary, const Support& support) {
  if (summary.n != kFiveRanks || summary.quantile_type != 0 || (!summary.mean && !summary.sd))
    return;
  summary.quantile_type = kUsualType;
  if (find_conflict(summary, {support.lower, support.upper})) summary.quantile_type = 0;
}

}  // namespace

Interval Summary::quantile(double share) const {
  for (const OrderFigure& figure : order) {
    if (figure.share == share) return figure.value;
  }
  return {};
}

Interval Summary::variance() const {
  const Interval root = sd.value_or(Interval{0, kEndless});
  return {root.lower * root.lower * (n - 1) / n, root.upper * root.upper * (n - 1) / n};
}

double Summary::slack() const {
  constexpr double kShareOfSpread = 1e-10;
  constexpr double kShareOfSize = 16 * std::numeric_limits<double>::epsilon();
  double least = kEndless;
  double most = -kEndless;
  for (const Interval& figure : located(*this)) {
    least = std::min(least, figure.lower);
    most = std::max(most, figure.upper);
  }
  if (least > most) return 0;
  const double spread = std::max(most - least, sd ? sd->lower : 0);
  return kShareOfSpread * spread + kShareOfSize * std::max(-least, most);
}

Interval points_within(const Interval& value, const Support& support, double slack) {
  return {point_from(value.lower, Side::kUpper, support, slack),
          point_from(value.upper, Side::kLower, support, slack)};
}

std::vector<double> possible_ranks(double share, double n, int quantile_type) {
  if (share == 0 || share == 1) return {share == 0 ? 1 : n};
  const auto by_rule = ranks_by_rule(share, n);
  const bool is_known = quantile_type > 0;
  std::vector<double> ranks{
      by_rule.at((is_known && share != 0.5 ? quantile_type : kMiddleType) - 1)};
  if (is_known) {
    ranks.push_back(by_rule.at(quantile_type - 1));
  } else {
    ranks.insert(ranks.end(), by_rule.begin(), by_rule.end());
  }
  return ranks;
}

std::vector<Ranks> ranks_of(const Summary& summary) {
  const std::vector<OrderFigure>& order = summary.order;
  std::vector<Ranks> all;
  for (const OrderFigure& figure : order) {
    const std::vector<double> ranks =
        possible_ranks(figure.share, summary.n, summary.quantile_type);
    const auto [least, most] = std::minmax_element(ranks.begin(), ranks.end());
    double rank = ranks[0];
    if (summary.n >= kFiveRanks && !figure.is_extreme()) {
      rank = std::clamp(rank, order.front().share == 0 ? 2.0 : 1.0,
                        summary.n - (order.back().share == 1 ? 1 : 0));
    }
    all.push_back({rank, std::floor(*least), std::ceil(*most) - 1, false});
  }
  // Of figures less than a rank apart, an extreme is kept, or else the nearest to the median.
  const auto precedence = [&](std::size_t i) {
    return std::pair(order[i].is_extreme() ? -1 : std::abs(order[i].share - 0.5), i);
  };
  std::vector<std::size_t> turns(order.size());
  std::iota(turns.begin(), turns.end(), 0);
  std::sort(turns.begin(), turns.end(),
            [&](std::size_t a, std::size_t b) { return precedence(a) < precedence(b); });
  for (auto turn = turns.begin(); turn != turns.end(); ++turn) {
    all[*turn].repeats = std::any_of(turns.begin(), turn, [&](std::size_t earlier) {
      return !all[earlier].repeats && std::abs(all[earlier].rank - all[*turn].rank) < 1;
    });
  }
  return all;
}

Summary simplified(Summary summary, const Support& support) {
  collapse_if_constant(summary);
  if (!support.is_dense()) return summary;
  drop_spare_moments(summary);
  assume_usual_quartiles(summary, support);
  return summary;
}

double farthest_from_mean(const Summary& summary, const Support& support) {
  constexpr double kRoom = 0.5;
  const double sd = std::max(summary.sd.value_or(Interval()).upper, support.is_whole ? 1.0 : 0.0);
  return sd * (std::sqrt(summary.n - 1) + kRoom);
}

Place rough_place(const Summary& summary) {
  // A line through the order figures against their normal scores, in which the extremes, which
  // follow the tails, count for little.
  std::array<double, 5> sums{};  // Of weights times 1, z, x, z^2 and z x.
  const double origin = summary.order.empty() ? 0 : middle(summary.order[0].value);
  for (const OrderFigure& figure : summary.order) {
    const double p = (figure.share * (summary.n - 1) + 0.5) / summary.n;
    const double z = std::copysign(normal_lower_quantile(std::log(std::min(p, 1 - p))), p - 0.5);
    const double x = middle(figure.value) - origin;
    const double weight = std::exp(-z * z);
    sums = {sums[0] + weight, sums[1] + weight * z, sums[2] + weight * x, sums[3] + weight * z * z,
            sums[4] + weight * z * x};
  }
  double sd = summary.sd ? middle(*summary.sd) : 0;
  if (!summary.sd && summary.order.size() > 1) {
    sd = (sums[0] * sums[4] - sums[1] * sums[2]) / (sums[0] * sums[3] - sums[1] * sums[1]);
  }
  // With only one of the two to go by, the other is taken to be of the same order.
  const double mean = summary.mean            ? middle(*summary.mean)
                      : summary.order.empty() ? sd
                                              : origin + (sums[2] - sd * sums[1]) / sums[0];
  if (!(sd > 0)) sd = mean == 0 ? 1 : std::abs(mean);
  return {mean, sd};
}

}  // namespace sanov
