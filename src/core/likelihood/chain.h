// The terms of a chain on a range.
#ifndef SANOV_CORE_CHAIN_H
#define SANOV_CORE_CHAIN_H

#include "chain_sketch.h"
#include "term.h"

namespace sanov::chain {

// The steps themselves, each seen `weights` times.
TermPointer path_term(TransitionPointer transition, Steps steps, Doubles weights);

// Parameter values that the model allows. They are only used to find out whether the statistic is
// sufficient, and then where its constant is easiest to find.
struct Examples {
  std::vector<Doubles> thetas;
  std::vector<Doubles> anchors;  // Those of log ratios, for which alone they are sufficient.
  Doubles lower;                 // Where these differ, a parameter can take any value between them.
  Doubles upper;
};

// Without `has_log_term`, it gives the divergence alone.
TermPointer sketch_term(TransitionPointer transition, Sketch sketch, const Examples& examples,
                        bool has_log_term, Monitor& monitor);

}  // namespace sanov::chain

#endif
