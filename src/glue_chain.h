// Chains on a range, from the descriptions that R's core_transition() makes.
#ifndef SANOV_GLUE_CHAIN_H
#define SANOV_GLUE_CHAIN_H

#include <Rcpp/Light>

#include "core/family/transition.h"

namespace glue {

sanov::chain::TransitionPointer transition(const Rcpp::List& description);

}  // namespace glue

#endif
