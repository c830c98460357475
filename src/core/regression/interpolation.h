// One group's log likelihood, tabulated where its posterior lies: a quadratic, and cubic
// interpolation of the rest on a lattice that widens towards the tails.
#ifndef SANOV_CORE_REGRESSION_INTERPOLATION_H
#define SANOV_CORE_REGRESSION_INTERPOLATION_H

#include <vector>

#include "quadratic.h"

namespace sanov::regression {

class Interpolation {
 public:
  // It has no values.
  Interpolation() = default;

  // `root` is the Cholesky factor of the posterior's covariance, and `step` is in its units. It has
  // no values if they would be too many.
  Interpolation(const LogLikelihood& f, const Vector& centre, const Matrix& root, double step);

  bool is_empty() const { return rests_.empty(); }

  // NaN where the table cannot tell.
  double operator()(const double* x) const;

 private:
  Quadratic quadratic_;
  Matrix whitening_;
  double level_ = 0;  // At the centre.
  double step_ = 1;
  Index side_ = 0;
  std::vector<double> rests_;
};

}  // namespace sanov::regression

#endif
