#ifndef SANOV_CORE_DESIGN_CHAIN_LAW_H
#define SANOV_CORE_DESIGN_CHAIN_LAW_H

#include "../family/transition.h"
#include "law.h"

namespace sanov::design {

// A chain on a range: states across its stationary law, and from each of them steps across the next
// value. It is empty if some state has no next value.
Law chain_law(const chain::Transition& transition, const double* theta, Detail detail);

}  // namespace sanov::design

#endif
