// A chain's minimum fixes the transitions, but not always how the mass is shared between classes of
// states that keep to themselves. If rare transitions join the classes, the shares are fixed, but
// they change the divergence by less than the solver can see.
#ifndef SANOV_CORE_TIES_H
#define SANOV_CORE_TIES_H

#include "solver.h"

namespace sanov {

// Whether `mass`, the solver's minimum for `log_p`, is the only one. Corrects any shares that rare
// transitions decide.
bool resolve_ties(const Solver& solver, const Vector& log_p, Vector& mass, Monitor& monitor);

}  // namespace sanov

#endif
