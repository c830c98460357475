// What a sketch knows of the means of a statistic, and what that says of where the sample lies.
#ifndef SANOV_CORE_SUMS_H
#define SANOV_CORE_SUMS_H

#include <memory>
#include <optional>
#include <vector>

#include "../statistic/statistic.h"
#include "nodes.h"
#include "panels.h"

namespace sanov {

struct Sums {
  Statistic statistic;
  std::vector<double> lower;  // Bounds on the mean of each component.
  std::vector<double> upper;
  double n = 1;
  Interval range;                   // The observations are known to lie in it, or on its ends.
  bool is_discounted = false;       // Old observations count for less, so they obey no bound.
  bool has_known_extremes = false;  // As order statistics, which have terms of their own.

  // The data were seen to satisfy the bounds, as they would not a worst case's. If the first two
  // components are the mean and the mean square, their bounds may only enclose those on a variance.
  bool are_events = false;
  std::optional<Interval> variance;

  // A column for each component.
  std::vector<double> values_at(const std::vector<double>& points, bool probe = false) const {
    std::vector<double> values(points.size() * statistic.size);
    statistic.values(points, points.size(), probe, values.data());
    return values;
  }
};

// Roughly where a sample lies.
struct Place {
  double centre;
  double scale;
};

struct Layout {
  std::unique_ptr<Nodes> nodes;
  Place place;
  bool has_moments;  // The place is the sample's mean and SD.
};

// First nodes for the sums of one variable. The parameters `reference` give a place and a scale
// where the sums themselves do not.
Layout lay_nodes(const FamilyPointer& family, const Sums& sums, const double* reference);

}  // namespace sanov

#endif
