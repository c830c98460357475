// The linear algebra of a chain, by the state reduction of Grassmann, Taksar and Heyman. It never
// subtracts one probability from another, so rare transitions keep their digits.
#ifndef SANOV_CORE_STATE_REDUCTION_H
#define SANOV_CORE_STATE_REDUCTION_H

#include "../kernel/base.h"

namespace sanov {

class StateReduction {
 public:
  // Removes all but the first `kept` states of a [to, from] matrix, the last first. The results are
  // NaN if some state does not lead to those.
  StateReduction(Matrix moves, Index kept);

  // The probability of reaching each kept state (rows) first, from each other state (columns).
  Matrix absorption() const;

  // These are for an irreducible chain, of which one state was kept.
  Vector stationary() const;

  // Solves Poisson's equation: x less its mean after a step is `rewards` less their stationary
  // mean.
  Matrix relative_values(Matrix rewards) const;

 private:
  // Each column has where its state goes among the earlier ones, and each row its visits for one of
  // theirs.
  Matrix moves_;
  Index kept_;
  Vector leaving_;  // The chance of a step to an earlier state, once the later ones are removed.
};

}  // namespace sanov

#endif
