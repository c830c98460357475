// A chain with finitely many states, and the linear equations of its long run.
#ifndef SANOV_CORE_DESIGN_MARKOV_H
#define SANOV_CORE_DESIGN_MARKOV_H

#include "table.h"

namespace sanov::design {

// Each step leaves `from` with probability `p`, and arrives a `share` of the way from the state
// `to` to the next one. There are no shares if every step ends at a state.
struct Chain {
  Size states = 0;
  Sizes from;
  Sizes to;
  Doubles p;
  Doubles share;

  // A function of the state, where a step ends.
  double at_end(const double* by_state, Size step) const {
    const double* const near = by_state + to[step];
    return share.empty() ? *near : near[0] + share[step] * (near[1] - near[0]);
  }
};

// The identity less the transition matrix, factored as L U. The chain starts afresh with a tiny
// chance at each step, so that it has one stationary law and needs no pivots. Only the envelope
// of the matrix is stored, so a walk on many states costs little.
class ChainSystem {
 public:
  explicit ChainSystem(const Chain& chain);

  // The sum of `rewards` over the whole future of each state: Poisson's equation.
  Doubles future_sums(const Doubles& rewards) const { return solve(lower_, upper_, rewards); }

  // Proportional to the stationary law.
  Doubles visits() const { return solve(upper_, lower_, Doubles(place_.size(), 1)); }

 private:
  Doubles solve(const Doubles& forward, const Doubles& backward, const Doubles& right) const;

  // Where entry (i, j) of L stands, and entry (j, i) of U, for first_[i] <= j < i.
  Size entry(Size i, Size j) const { return start_[i] + j - first_[i]; }

  Sizes place_;  // Each state's row.
  Sizes first_;
  Sizes start_;
  Doubles lower_;
  Doubles upper_;
  Doubles pivots_;  // The diagonal that stands between L and U, whose own diagonals are 1.
};

}  // namespace sanov::design

#endif
