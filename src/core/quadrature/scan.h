// A first look for the mass of a density whose location and units are unknown.
#ifndef SANOV_CORE_SCAN_H
#define SANOV_CORE_SCAN_H

#include <vector>

#include "panels.h"

namespace sanov {

// Points at all distances within some `decades` of `unit`, from `centre` and from the range's ends.
// Some may lie outside the range.
std::vector<double> scan_points(Interval range, double centre, double unit, int decades);

// Points on both sides of `centre`, from `unit` away to some `decades` farther, in increasing
// order.
std::vector<double> points_around(double centre, double unit, int decades, int steps_per_decade);

// Points that divide the mass that these increasing points show. If they show none, they are wide.
std::vector<double> scanned_landmarks(const std::vector<double>& points,
                                      const std::vector<double>& log_values);

}  // namespace sanov

#endif
