// Families that are confined to part of the line, and renormalised there. For parameters that give
// that part no mass, every density, tail and mass is zero.
#ifndef SANOV_CORE_RESTRICTED_H
#define SANOV_CORE_RESTRICTED_H

#include <vector>

#include "family.h"

namespace sanov {

// The family itself if the range, ends included, holds all of its support.
FamilyPointer truncated(FamilyPointer family, double lower, double upper);

// Probabilities in proportion to the family's density at some distinct points, in any order.
FamilyPointer on_points(const FamilyPointer& family, const std::vector<double>& points);

// Likewise for any log weights, which are written in the order of `points`. The support of
// `traits` is ignored.
FamilyPointer on_points(LogDensity log_weights, const std::vector<double>& points,
                        const Traits& traits);

}  // namespace sanov

#endif
