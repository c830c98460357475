// The linear algebra of an irreducible chain, by the state reduction of Grassmann, Taksar and
// Heyman. It never subtracts one probability from another, so rare transitions keep their digits.
#ifndef SANOV_CORE_STATE_REDUCTION_H
#define SANOV_CORE_STATE_REDUCTION_H

#include "../kernel/base.h"

namespace sanov {

class StateReduction {
 public:
  // The diagonal of `transitions` is not used.
  explicit StateReduction(Matrix transitions);

  const Vector& stationary() const { return stationary_; }

  // Solves Poisson's equation, (I - transitions) x = rewards less their stationary means.
  Matrix relative_values(Matrix rewards) const;

 private:
  Matrix reduced_;
  Vector leaving_;  // The chance of a step to an earlier state, once the later ones are left out.
  Vector stationary_;
};

}  // namespace sanov

#endif
