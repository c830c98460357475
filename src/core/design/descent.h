#ifndef SANOV_CORE_DESIGN_DESCENT_H
#define SANOV_CORE_DESIGN_DESCENT_H

#include "loss.h"

namespace sanov::design {

struct Descent {
  Table coefficients;  // Orthonormal.
  double loss;
  double gain;  // The share of the loss at the start that is gone.
};

// Up to `steps` steps of L-BFGS, preconditioned by the curvature at the start.
Descent descend(const Loss& loss, const Table& start, int steps);

}  // namespace sanov::design

#endif
