// Finds where a flow does what no path would: rests in states that it all but never enters.
#ifndef SANOV_CORE_REMOTE_H
#define SANOV_CORE_REMOTE_H

#include "../projection/problem.h"

namespace sanov {

// Those states, or an empty mask if there are none. The problem's ends must be known.
Mask remote_states(const Problem& problem, const Vector& mass);

}  // namespace sanov

#endif
