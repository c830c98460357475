// A local maximum of a density on the logits of the unit box, Jacobian included. On the logits, a
// posterior piled against an edge has an interior mode, and a flat direction has curvature.
#ifndef SANOV_CORE_MODE_H
#define SANOV_CORE_MODE_H

#include <vector>

#include "../kernel/base.h"

namespace sanov {

struct Mode {
  std::vector<double> z;
  Index row = 0;
  double value = -kInfinity;
  std::vector<double> root;      // A square root of the covariance, column by column.
  double log_mass = -kInfinity;  // By Laplace's approximation.
};

}  // namespace sanov

#endif
