// Whether several Markov chains have mixed, by the diagnostics of Vehtari, Gelman, Simpson,
// Carpenter and Buerkner, "Rank-normalization, folding, and localization" (2021).
#ifndef SANOV_CORE_MIXING_H
#define SANOV_CORE_MIXING_H

#include "../kernel/base.h"

namespace sanov {

struct Mixing {
  double r_hat = 1;
  double effective_size = kInfinity;  // In the bulk.
};

// Of one quantity, with a column of an even number of draws for each chain. A constant has mixed.
Mixing mixing(const Matrix& draws);

}  // namespace sanov

#endif
