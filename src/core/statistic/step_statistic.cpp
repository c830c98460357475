#include "step_statistic.h"

#include <utility>

namespace sanov::chain {

StepStatistic log_ratios(const TransitionPointer& transition, const std::vector<Doubles>& anchors,
                         const Doubles& coefficients) {
  const std::size_t size = coefficients.size() / anchors.size();
  const auto values = [=](const Steps& steps) {
    Doubles sums(size * steps.size());
    for (std::size_t a = 0; a < anchors.size(); ++a) {
      const Doubles density = transition->log_density(steps, anchors[a].data());
      for (std::size_t j = 0; j < size; ++j) {
        const double coefficient = coefficients[j * anchors.size() + a];
        if (coefficient == 0) continue;
        double* column = &sums[j * steps.size()];
        for (std::size_t i = 0; i < density.size(); ++i) column[i] += coefficient * density[i];
      }
    }
    return sums;
  };
  const auto breaks = [=](double from, Doubles& places) {
    for (const Doubles& anchor : anchors) transition->add_kinks(from, anchor.data(), places);
  };
  return {size, transition->is_thread_safe(), false, values, breaks};
}

// Signs and absolute values, of the next value or of the change, are the commonest corners.
StepStatistic user_statistic(std::size_t size, std::function<Doubles(const Steps&)> values) {
  const auto breaks = [](double from, Doubles& places) { places.insert(places.end(), {0, from}); };
  return {size, false, true, std::move(values), breaks};
}

StepStatistic join(const std::vector<StepStatistic>& parts) {
  if (parts.size() == 1) return parts[0];
  StepStatistic joined;
  for (const StepStatistic& part : parts) {
    joined.size += part.size;
    joined.is_thread_safe &= part.is_thread_safe;
    joined.may_jump |= part.may_jump;
  }
  joined.values = [parts](const Steps& steps) {
    Doubles values;
    for (const StepStatistic& part : parts) {
      const Doubles own = part.values(steps);
      values.insert(values.end(), own.begin(), own.end());
    }
    return values;
  };
  joined.breaks = [parts](double from, Doubles& places) {
    for (const StepStatistic& part : parts) part.breaks(from, places);
  };
  return joined;
}

}  // namespace sanov::chain
