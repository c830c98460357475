// One group's log likelihood, tabulated where its posterior lies: a quadratic, and cubic
// interpolation of the rest on a lattice that widens towards the tails.
#ifndef SANOV_CORE_REGRESSION_INTERPOLATION_H
#define SANOV_CORE_REGRESSION_INTERPOLATION_H

#include <array>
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
  static constexpr Index kMostAxes = 3;
  using Row = std::array<double, kMostAxes>;

  template <Index kAxes>
  double interpolate(const double* x) const;

  // A sweep looks at every group's table in turn, so all but the lattice is kept in one place.
  Index axes_ = 0;
  Index side_ = 0;
  double step_ = 1;
  double level_ = 0;  // At the centre.
  std::vector<double> rests_;
  // For each standard score: its row of the map from the predictors, and its part in the quadratic.
  struct Axis {
    double centre;
    double slope;
    Row whitening;
    Row bends;
  };
  std::array<Axis, kMostAxes> scores_{};
};

}  // namespace sanov::regression

#endif
