// Families that are made of others.
#ifndef SANOV_CORE_MIXTURE_H
#define SANOV_CORE_MIXTURE_H

#include <vector>

#include "family.h"

namespace sanov {

// Its parameters are those of each component in turn, and then the weights of all but the last.
// Weights that add up to more than one give no mass. The components are all on ranges, or all on
// the counts.
FamilyPointer mixture(std::vector<FamilyPointer> components);

// An extra mass at zero, which is the last parameter. The family has no negative values.
FamilyPointer zero_inflated(FamilyPointer family);

// The mean and SD of a mixture. The `weights` sum to one.
MeanAndSd mixed_moments(const std::vector<MeanAndSd>& parts, const std::vector<double>& weights);

}  // namespace sanov

#endif
