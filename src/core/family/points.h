// Finds the points of a discrete support: some numbers, or the counts in a range.
#ifndef SANOV_CORE_POINTS_H
#define SANOV_CORE_POINTS_H

#include "family.h"

namespace sanov {

// The nearest point that is strictly on one side of x; infinite if none is.
double next_point(double x, Side side, const Support& support);

// The nearest point on one side of x, unless one on the other side is all but x itself: within
// `slack` and a millionth of the spacing.
double point_from(double x, Side side, const Support& support, double slack);

}  // namespace sanov

#endif
