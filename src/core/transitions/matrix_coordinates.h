// Coordinates for a transition matrix. Each row is a point u of a simplex, less its last entry, and
// its probabilities are proportional to u^power.
//
// The power is 1 where it can be, since counts by period constrain linear functions of the matrix.
// A concentration below 1 gives the prior a pole at a wall, which its reciprocal as a power
// removes.
#ifndef SANOV_CORE_MATRIX_COORDINATES_H
#define SANOV_CORE_MATRIX_COORDINATES_H

#include "../projection/network.h"
#include "../sampling/nuts.h"

namespace sanov {

class MatrixCoordinates {
 public:
  // Both must outlive it.
  MatrixCoordinates(const Network& network, const Vector& concentration);

  const Walls& walls() const { return walls_; }
  Vector spread() const;               // Roughly that of the prior.
  Vector start(Random& random) const;  // Roughly from the prior, but away from the walls.

  Vector probabilities(const Vector& x) const;

  // The log prior density at `x`, which has the probabilities `p`; -Inf outside the walls.
  double log_prior(const Vector& x, const Vector& p) const;

  // That of the log posterior. `score` has the log likelihood's derivatives in log(p).
  Vector gradient(const Vector& x, const Vector& p, const Vector& score) const;

 private:
  Vector simplex(const Vector& x) const;
  Vector without_last(const Vector& by_cell) const;

  const Network& network_;
  const Vector& concentration_;
  Vector powers_;  // By row.
  Walls walls_;    // One for each cell, whose distance is u.
};

}  // namespace sanov

#endif
