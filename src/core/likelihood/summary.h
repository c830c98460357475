// The figures that a paper prints about a sample. Each is an interval, which has no width if the
// figure is exact.
#ifndef SANOV_CORE_SUMMARY_H
#define SANOV_CORE_SUMMARY_H

#include <optional>
#include <vector>

#include "../quadrature/panels.h"
#include "../quadrature/sums.h"

namespace sanov {

// A sample quantile. The shares 0 and 1 are the extremes.
struct OrderFigure {
  double share;
  Interval value;

  bool is_extreme() const { return share == 0 || share == 1; }
};

struct Summary {
  double n = 0;
  int quantile_type = 0;  // As in R's quantile(), or 0 if it is unknown.
  std::optional<Interval> mean;
  std::optional<Interval> sd;
  std::vector<OrderFigure> order;  // By increasing share.

  // The whole line if there is no such figure.
  Interval quantile(double share) const;

  // Of the mean square about the mean, which has n in its denominator.
  Interval variance() const;

  // How far arithmetic may have moved a figure.
  double slack() const;
};

inline double middle(const Interval& interval) {
  return interval.lower + (interval.upper - interval.lower) / 2;
}

// The least and the greatest point of a discrete support in a closed interval. If it holds none,
// they are its neighbours, and so out of order.
Interval points_within(const Interval& value, const Support& support, double slack);

// The ranks that a quantile has under the rules that may have made it. The likelihood takes the
// first. For an unknown rule that is type 5's, which lies midway between the usual ones. So it is
// for the median, which programs report as the middle whatever their rule for quartiles.
std::vector<double> possible_ranks(double share, double n, int quantile_type);

// What holds of a quantile under all those rules.
struct Ranks {
  double rank;
  double at_least;  // So many observations are no greater.
  double at_most;   // So many are less.
  bool repeats;     // In a tiny sample, it may only repeat its neighbours.
};

// For each order figure.
std::vector<Ranks> ranks_of(const Summary& summary);

// The same knowledge in the fewest figures.
Summary simplified(Summary summary, const Support& support);

// For a summary with an SD: a distance that no observation passes. Samuelson's bound is reached
// only by one sample, on which a type would be pinned, so this leaves some room beyond it.
double farthest_from_mean(const Summary& summary, const Support& support);

// Roughly the mean and the SD of a sample with these figures.
Place rough_place(const Summary& summary);

}  // namespace sanov

#endif
