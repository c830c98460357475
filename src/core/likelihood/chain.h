// The terms of a chain on a range.
#ifndef SANOV_CORE_CHAIN_H
#define SANOV_CORE_CHAIN_H

#include "chain_closed_form.h"
#include "term.h"

namespace sanov::chain {

// The steps themselves, each seen `weights` times.
TermPointer path_term(TransitionPointer transition, Steps steps, Doubles weights);

// Without `has_log_term`, it gives the divergence alone.
TermPointer sketch_term(TransitionPointer transition, Sketch sketch, const Examples& examples,
                        bool has_log_term, Monitor& monitor);

}  // namespace sanov::chain

#endif
