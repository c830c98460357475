// A statistic of a chain on a range: some functions of each step.
#ifndef SANOV_CORE_STEP_STATISTIC_H
#define SANOV_CORE_STEP_STATISTIC_H

#include <functional>

#include "../family/transition.h"

namespace sanov::chain {

struct StepStatistic {
  std::size_t size = 0;
  bool is_thread_safe = true;
  bool may_jump = false;
  // A column of values for each component, one after another.
  std::function<Doubles(const Steps& steps)> values;
  // Adds to `places` the next values at which it may have a corner or a jump. They only spare the
  // quadrature a search.
  std::function<void(double from, Doubles& places)> breaks;
};

// Combinations of the log densities at some `anchors`: `coefficients` has a column for each.
StepStatistic log_ratios(const TransitionPointer& transition, const std::vector<Doubles>& anchors,
                         const Doubles& coefficients);

// A user's function, which can be called only on the main thread.
StepStatistic user_statistic(std::size_t size, std::function<Doubles(const Steps&)> values);

StepStatistic join(const std::vector<StepStatistic>& parts);

}  // namespace sanov::chain

#endif
