// A Gaussian approximation of one group's likelihood, as a function of its predictors.
#ifndef SANOV_CORE_REGRESSION_QUADRATIC_H
#define SANOV_CORE_REGRESSION_QUADRATIC_H

#include <functional>

#include "../kernel/base.h"

namespace sanov::regression {

using LogLikelihood = std::function<double(const double* predictors)>;

struct Quadratic {
  Quadratic() = default;

  // By differences of `f` along the columns of `steps`, which is lower triangular. They shrink
  // where `f` is not finite. It is flat if that does not help.
  Quadratic(const LogLikelihood& f, Vector at, Matrix steps);

  double operator()(const double* x) const {
    const Index size = centre.size();
    double sum = 0;
    for (Index i = 0; i < size; ++i) {
      double slope = gradient[i];
      for (Index j = 0; j < size; ++j) slope -= curvature(j, i) * (x[j] - centre[j]) / 2;
      sum += slope * (x[i] - centre[i]);
    }
    return sum;
  }

  Vector centre;
  Vector gradient;
  Matrix curvature;  // Minus the Hessian, made positive semidefinite.
};

Matrix lower_inverse(const Matrix& lower);

// The lower Cholesky factor of the covariance of some columns, widened a little so that it exists.
Matrix scatter_root(const Matrix& columns);

}  // namespace sanov::regression

#endif
