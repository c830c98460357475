// The exact posterior of a transition matrix from counts by period, by data augmentation: each
// period's table of who moved where is sampled along with the matrix.
#ifndef SANOV_CORE_AUGMENTATION_H
#define SANOV_CORE_AUGMENTATION_H

#include "../kernel/random.h"
#include "../sampling/chains.h"
#include "period.h"

namespace sanov {

// Draws of the cells' probabilities, under Dirichlet priors of this `concentration`.
Draws sample_with_tables(const Network& network, const Vector& concentration,
                         const Periods& periods, Random& random, const Resources& resources);

}  // namespace sanov

#endif
