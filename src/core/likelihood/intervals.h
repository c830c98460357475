// The saddlepoint term is flat across an interval, but the probability that a mean lies in one
// falls to about a half as the model's own mean reaches its edge, and faster beyond.
#ifndef SANOV_CORE_INTERVALS_H
#define SANOV_CORE_INTERVALS_H

#include "../projection/projector.h"

namespace sanov {

// What to add to the log term of a solved problem, for the finite intervals of sums that have a
// density. Each is taken to be Gaussian under the minimising type, given what the others tell.
double interval_term(Projector& projector, const Problem& problem);

}  // namespace sanov

#endif
