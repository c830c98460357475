// The likelihood of the observations themselves, on a range or on the counts.
#ifndef SANOV_CORE_RAW_H
#define SANOV_CORE_RAW_H

#include <vector>

#include "../family/family.h"
#include "term.h"

namespace sanov {

// Each of `points` was seen a positive number of times. On the counts they must be distinct.
TermPointer raw_term(const FamilyPointer& family, const std::vector<double>& points,
                     const std::vector<double>& counts);

// For several variables, of which `density` is a user's, at the observations.
TermPointer raw_term(LogDensity density, const std::vector<double>& counts);

// The family's guess for data with about these values, weights and `extra_variance`, if it has one.
std::vector<std::vector<double>> starts_for(const Family& family, const std::vector<double>& points,
                                            const std::vector<double>& weights,
                                            double extra_variance = 0);

}  // namespace sanov

#endif
