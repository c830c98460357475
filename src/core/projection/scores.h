// How far one observation in each cell would move the sums, under the minimising type.
#ifndef SANOV_CORE_SCORES_H
#define SANOV_CORE_SCORES_H

#include "solver.h"

namespace sanov {

// All by cell of the face. Distances are Mahalanobis's, which no mixing of the components changes.
// They are zero where the type has collapsed too far to measure them.
class Scores {
 public:
  // `log_p` is the one that the solver was last given.
  void fit(Solver& solver, const Vector& log_p);

  // The squared distances from the mean in only the face's first `columns`, after the constant.
  Vector squares_in(Index columns) const {
    return scores_.leftCols(columns).rowwise().squaredNorm();
  }

  const Vector& mass() const { return mass_; }
  double log_mass(Index cell) const;                  // Also where the mass underflows.
  const Vector& squares() const { return squares_; }  // Of the distance from the mean.
  void write_steps(Vector& steps) const;              // From each cell to the next.

  // The share of a variance that comes from observations which alone move the sums of `n` by more
  // than their standard error.
  double share_of_outliers(double n) const {
    const auto squares = squares_.array();
    return (mass_.array() * squares * (squares.square() / (n * n + squares.square()))).sum();
  }

 private:
  double exponent(Index cell) const;

  const Solver* solver_ = nullptr;
  const Vector* log_p_ = nullptr;
  Index heaviest_ = 0;
  Vector mass_;
  Vector squares_;
  Matrix scores_;  // The features, centred and made uncorrelated with unit variance.
  Matrix root_;
};

}  // namespace sanov

#endif
