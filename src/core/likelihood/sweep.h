// Maps a batch of parameter values to their outcomes.
#ifndef SANOV_CORE_SWEEP_H
#define SANOV_CORE_SWEEP_H

#include <functional>

#include "likelihood.h"
#include "source.h"

namespace sanov {

// Gives the outcome for one value's log probabilities, and may remember earlier ones.
using TableEvaluator = std::function<Outcome(const Vector& log_p, bool turning)>;

// One value's log probabilities, padded with -Inf.
Vector padded_log_p(const Source& source, Index value);

// The values are cut into stretches that do not depend on `threads`, each with a new evaluator, so
// the results do not depend on it either. `coordinates` has a row for each value.
std::vector<Outcome> sweep(const Source& source, const MatrixView& coordinates, int threads,
                           Monitor& monitor, const std::function<TableEvaluator()>& new_evaluator);

}  // namespace sanov

#endif
