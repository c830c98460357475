// A user's log density of a step, which is normalised by quadrature.
#ifndef SANOV_CORE_USER_TRANSITION_H
#define SANOV_CORE_USER_TRANSITION_H

#include <functional>

#include "../family/transition.h"

namespace sanov::chain {

using StepKernel = std::function<Doubles(const Steps& steps, const double* theta)>;

// Where a total does not converge, its log density is NaN.
TransitionPointer user_transition(StepKernel log_kernel, Support support);

}  // namespace sanov::chain

#endif
