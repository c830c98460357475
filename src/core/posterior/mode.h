// A local maximum of a density on the logits of the unit box, Jacobian included. On the logits, a
// posterior piled against an edge has an interior mode, and a flat direction has curvature.
#ifndef SANOV_CORE_MODE_H
#define SANOV_CORE_MODE_H

#include "algebra.h"

namespace sanov::integration {

struct Mode {
  Reals z;
  Index row = 0;
  double value = -kInfinity;
  Square root;                   // Of the covariance; lower triangular.
  double log_mass = -kInfinity;  // By Laplace's approximation.

  // From `point`, in standard deviations; infinite from another row of the grid.
  double squared_distance(const double* point, Index point_row) const {
    if (point_row != row) return kInfinity;
    Reals scores(z.size());
    return root.standardise(point, z.data(), scores.data());
  }
};

}  // namespace sanov::integration

#endif
