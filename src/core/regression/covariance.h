// The covariance of a cluster's effects, from unbounded coordinates: the logs of the SDs, and then
// the inverse hyperbolic tangents of the partial correlations within each block.
#ifndef SANOV_CORE_REGRESSION_COVARIANCE_H
#define SANOV_CORE_REGRESSION_COVARIANCE_H

#include "../kernel/base.h"

namespace sanov::regression {

struct Covariance {
  Covariance() = default;
  Covariance(const Indices& blocks, const Vector& coordinates);

  // The SDs, and then the correlations of each block, row by row below the diagonal.
  Vector report(const Indices& blocks) const;

  Matrix root;  // Lower triangular.
  // Of the coordinates. An SD is half Student's t on 3 degrees of freedom, and a block's
  // correlations have the density of Lewandowski, Kurowicka and Joe with shape 2.
  double log_prior = 0;
};

Index count_coordinates(const Indices& blocks);

}  // namespace sanov::regression

#endif
