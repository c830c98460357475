// Where a sample lies, as far as its sums say.
#ifndef SANOV_CORE_PLACE_H
#define SANOV_CORE_PLACE_H

#include <optional>

#include "sums.h"

namespace sanov {

Place place_of(const std::vector<double>& landmarks);

// The mean, and the SD or NaN.
std::optional<Place> known_moments(const Sums& sums);

// A component passes through its mean somewhere among the observations. This searches for those
// places, however many decades away, of the components that do not at any of the `points`. The
// scale is NaN if there is just one.
std::optional<Place> far_place(const Sums& sums, const std::vector<double>& points,
                               const Interval& range, Place near, bool is_whole);

// A normal's landmarks, except that they approach an end of the range and never pass it.
std::vector<double> landmarks_of(Place place, const Interval& range);

}  // namespace sanov

#endif
