// What importance weights say of a sample.
#ifndef SANOV_CORE_WEIGHTS_H
#define SANOV_CORE_WEIGHTS_H

#include "algebra.h"

namespace sanov::integration {

double log_total(const Reals& log_weights);

// The weights raised to a `power`, summing to one.
Reals normalised(const Reals& log_weights, double power = 1);

double effective_size(const Reals& log_weights, double power = 1);

// The shape of a generalised Pareto distribution fitted to the largest weights. Above 0.7,
// estimates converge too slowly to trust (Vehtari and others, "Pareto smoothed importance
// sampling").
double pareto_k(const Reals& log_weights);

// The log weight above which the largest weights hold `share` of the total.
double top_log_weight(Reals log_weights, double share);

}  // namespace sanov::integration

#endif
