#include "summary_conflicts.h"

#include <algorithm>
#include <cmath>

#include "../family/special.h"

namespace sanov {
namespace {

using Kind = Conflict::Kind;

// Neighbouring ranks of the sorted sample, whose values have the same limits.
struct Run {
  double share;
  Interval value;
};

using Runs = std::vector<Run>;

// Unlike std::clamp(), it allows limits that rounding has put out of order.
double confine(double x, const Interval& limits) {
  return std::min(std::max(x, limits.lower), limits.upper);
}

Runs runs_of(const Summary& summary, const Interval& limits) {
  const std::vector<Ranks> ranks = ranks_of(summary);
  std::vector<double> ends{0, summary.n};
  for (const Ranks& figure : ranks) ends.insert(ends.end(), {figure.at_least, figure.at_most});
  std::sort(ends.begin(), ends.end());
  Runs runs;
  for (std::size_t i = 1; i < ends.size(); ++i) {
    if (ends[i] == ends[i - 1]) continue;
    Interval value = limits;
    for (std::size_t j = 0; j < ranks.size(); ++j) {
      const Interval& figure = summary.order[j].value;
      if (ranks[j].at_most < ends[i]) value.lower = std::max(value.lower, figure.lower);
      if (ranks[j].at_least >= ends[i]) value.upper = std::min(value.upper, figure.upper);
    }
    runs.push_back({(ends[i] - ends[i - 1]) / summary.n, value});
  }
  return runs;
}

// Of the sample whose values are each as near as they may be to `level`.
double mean_at(const Runs& runs, double level) {
  double mean = 0;
  for (const Run& run : runs) mean += run.share * confine(level, run.value);
  return mean;
}

double variance_at(const Runs& runs, double level) {
  const double mean = mean_at(runs, level);
  double variance = 0;
  for (const Run& run : runs) variance += run.share * std::pow(confine(level, run.value) - mean, 2);
  return variance;
}

// Where the broken line through (x, y), which never falls, reaches `target`.
double crossing(const std::vector<double>& x, const std::vector<double>& y, double target) {
  std::size_t after = 0;
  while (after < y.size() && y[after] < target) ++after;
  if (after == 0) return x.front();
  if (after == y.size()) return x.back();
  return x[after] - (x[after] - x[after - 1]) * (y[after] - target) / (y[after] - y[after - 1]);
}

// Values are least spread when each is as near as it may be to one level. The variance is convex in
// their mean, so the best mean is the free one, moved into its interval.
double tightest_level(const Runs& runs, const Interval& mean) {
  std::vector<double> levels;
  const auto add = [&](const Interval& ends) {
    for (const Side side : kSides) {
      if (std::isfinite(ends[side])) levels.push_back(ends[side]);
    }
  };
  double rarest = 1;
  for (const Run& run : runs) {
    add(run.value);
    rarest = std::min(rarest, run.share);
  }
  add(mean);
  if (levels.empty()) return 0;
  std::sort(levels.begin(), levels.end());
  // Far enough out for the rarest free run to carry the mean by itself.
  const double margin = (levels.back() - levels.front()) / rarest;
  levels.insert(levels.begin(), levels.front() - margin);
  levels.push_back(levels.back() + margin);
  std::vector<double> means;
  std::vector<double> excesses;
  for (const double level : levels) {
    means.push_back(mean_at(runs, level));
    excesses.push_back(level - means.back());
  }
  return crossing(levels, means, confine(crossing(levels, excesses, 0), mean));
}

// An upper bound: each run splits between its limits, and as the mean rises the highest runs move
// up first. This is Bhatia and Davis's inequality, run by run.
double most_variance(Runs runs, const Interval& mean, double n) {
  // No value can stray farther than the others can make up for. A NaN is no bound to fmax().
  const double fall = n * (mean_at(runs, kEndless) - mean.lower);
  const double rise = n * (mean.upper - mean_at(runs, -kEndless));
  for (Run& run : runs) {
    run.value = {std::fmax(run.value.lower, run.value.upper - fall),
                 std::fmin(run.value.upper, run.value.lower + rise)};
    if (!std::isfinite(run.value.upper - run.value.lower)) return kEndless;
  }
  const double origin = confine(runs[0].value.lower, mean);
  std::vector<double> means{0};
  std::vector<double> squares{0};
  std::vector<double> candidates;
  for (Run& run : runs) {
    run.value = {run.value.lower - origin, run.value.upper - origin};
    means[0] += run.share * run.value.lower;
    squares[0] += run.share * run.value.lower * run.value.lower;
    candidates.push_back(middle(run.value));
  }
  std::sort(runs.begin(), runs.end(),
            [](const Run& a, const Run& b) { return middle(a.value) > middle(b.value); });
  for (const auto& [share, value] : runs) {
    means.push_back(means.back() + share * std::max(value.upper - value.lower, 0.0));
    squares.push_back(squares.back() +
                      share * (value.upper * value.upper - value.lower * value.lower));
  }
  candidates.insert(candidates.end(), means.begin(), means.end());
  double most = -kEndless;
  for (const double candidate : candidates) {
    const double at = confine(confine(candidate, {mean.lower - origin, mean.upper - origin}),
                              {means.front(), means.back()});
    most = std::max(most, crossing(squares, means, at) - at * at);
  }
  return most;
}

std::optional<Conflict> sd_conflict(const Summary& summary, const Interval& sd, const Runs& runs,
                                    const Interval& mean) {
  const double n = summary.n;
  if (n == 1) return sd.lower > 0 ? std::optional(Conflict{Kind::kNoSpread}) : std::nullopt;
  // The variance is known to within the slack times the spread, so its root is less sure near 0.
  const double slack = 4 * summary.slack() * (sd.upper + summary.slack());
  const double most = most_variance(runs, mean, n) * n / (n - 1);
  if (sd.lower * sd.lower > most + slack) {
    return Conflict{Kind::kSdTooHigh, std::sqrt(std::max(most, 0.0))};
  }
  const double least = variance_at(runs, tightest_level(runs, mean)) * n / (n - 1);
  if (sd.upper * sd.upper < least - slack) return Conflict{Kind::kSdTooLow, std::sqrt(least)};
  return {};
}

}  // namespace

std::optional<Conflict> find_conflict(const Summary& summary, const Interval& limits) {
  const auto is_empty = [](const Interval& value) { return value.lower > value.upper; };
  const auto any_figure = [&](const auto& test) {
    return std::any_of(summary.order.begin(), summary.order.end(),
                       [&](const OrderFigure& figure) { return test(figure.value); });
  };
  const Interval mean = summary.mean.value_or(Interval());
  if (any_figure(is_empty) || is_empty(mean) || (summary.sd && is_empty(*summary.sd))) {
    return Conflict{Kind::kGivenTwice};
  }
  const double slack = summary.slack();
  double floor = -kEndless;
  for (const OrderFigure& figure : summary.order) {
    floor = std::max(floor, figure.value.lower);
    if (floor > figure.value.upper + slack) return Conflict{Kind::kOutOfOrder};
  }
  const Runs runs = runs_of(summary, limits);
  const auto is_outside = [&](const Interval& value) {
    return value.lower > limits.upper + slack || value.upper < limits.lower - slack;
  };
  const auto is_squeezed = [&](const Run& run) {
    return run.value.lower > run.value.upper + slack;
  };
  if (any_figure(is_outside) || std::any_of(runs.begin(), runs.end(), is_squeezed)) {
    return Conflict{summary.n == 1 ? Kind::kOneValue : Kind::kOutOfRange};
  }
  const Interval reach{mean_at(runs, -kEndless), mean_at(runs, kEndless)};
  if (mean.lower > reach.upper + slack) return Conflict{Kind::kMeanTooHigh, reach.upper};
  if (mean.upper < reach.lower - slack) return Conflict{Kind::kMeanTooLow, reach.lower};
  if (!summary.sd) return {};
  return sd_conflict(summary, *summary.sd, runs,
                     {confine(mean.lower, reach), confine(mean.upper, reach)});
}

std::optional<Summary> find_ties(const Summary& summary) {
  const double n = summary.n;
  const int type = summary.quantile_type;
  if (n == 1) return {};
  if (summary.sd && summary.sd->upper == 0) return Summary{n, type, {}, summary.sd, {}};
  for (auto lesser = summary.order.begin(); lesser != summary.order.end(); ++lesser) {
    for (auto greater = lesser + 1; greater != summary.order.end(); ++greater) {
      if (greater->value.upper > lesser->value.lower) continue;
      // In a tiny sample, one observation may be both figures: of three values, the least is also
      // the lower quartile by some rules.
      const std::vector<double> first = possible_ranks(lesser->share, n, type);
      const std::vector<double> second = possible_ranks(greater->share, n, type);
      if (std::find_first_of(first.begin(), first.end(), second.begin(), second.end()) ==
          first.end()) {
        return Summary{n, type, {}, {}, {*lesser, *greater}};
      }
    }
  }
  const Interval mean = summary.mean.value_or(Interval());
  if (mean.upper <= summary.quantile(0).lower)
    return Summary{n, type, mean, {}, {summary.order.front()}};
  if (summary.quantile(1).upper <= mean.lower)
    return Summary{n, type, mean, {}, {summary.order.back()}};
  return {};
}

double tightest_mean(Summary summary, const Support& support) {
  const double slack = summary.slack();
  const auto snapped = [&](const Interval& value) {
    return support.is_dense() ? value : points_within(value, support, slack);
  };
  for (OrderFigure& figure : summary.order) figure.value = snapped(figure.value);
  const Runs runs = runs_of(summary, {support.lower, support.upper});
  const double level = confine(tightest_level(runs, {}), {support.lower, support.upper});
  const auto [above, below] = snapped({level, level});
  return mean_at(runs, variance_at(runs, above) < variance_at(runs, below) ? above : below);
}

}  // namespace sanov
