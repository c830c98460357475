#include "chain_closed_form.h"

#include <algorithm>
#include <cmath>

#include "chain_layout.h"

namespace sanov::chain {
namespace {

// A statistic is compared with the log density over this many times the model's own spread.
constexpr double kProbeSpread = 4;

// The search for the likeliest value stops at steps that change the log likelihood by less.
constexpr double kNearBest = 0.05;
constexpr int kSearchRounds = 200;

Spread probe_spread(const Transition& transition, const Sketch& sketch, const Doubles& theta) {
  const Spread bulk = model_bulk(transition, sketch, theta.data());
  return {bulk.centre, kProbeSpread * bulk.scale};
}

}  // namespace

ClosedForm::ClosedForm(const Transition& transition, const Sketch& sketch, const Doubles& reference)
    : transition_(transition),
      sums_(sketch, transition.support(), probe_spread(transition, sketch, reference), false),
      reference_(transition.log_density(sums_.steps(), reference.data())) {}

std::optional<double> ClosedForm::log_odds(const double* theta) const {
  Doubles ratios = transition_.log_density(sums_.steps(), theta);
  for (std::size_t i = 0; i < ratios.size(); ++i) ratios[i] -= reference_[i];
  return sums_.sum(ratios.data());
}

std::optional<Doubles> likeliest(const ClosedForm& form, const Examples& examples) {
  Doubles best;
  double most = -kInfinity;
  for (const Doubles& theta : examples.thetas) {
    const std::optional<double> odds = form.log_odds(theta.data());
    if (!odds) return std::nullopt;
    if (*odds > most) best = theta;
    most = std::max(most, *odds);
  }
  Doubles steps(best.size());
  for (std::size_t j = 0; j < best.size(); ++j)
    steps[j] = (examples.upper[j] - examples.lower[j]) / 4;
  for (int round = 0; round < kSearchRounds; ++round) {
    double change = 0;
    for (std::size_t j = 0; j < best.size(); ++j) {
      const double before = most;
      for (const double step : {steps[j], -steps[j]}) {
        Doubles trial = best;
        trial[j] += step;
        if (step == 0 || most > before) break;
        const bool is_allowed = trial[j] > examples.lower[j] && trial[j] < examples.upper[j];
        const double odds =
            is_allowed ? form.log_odds(trial.data()).value_or(-kInfinity) : -kInfinity;
        if (is_allowed) change = std::max(change, std::abs(odds - before));
        if (odds > most) best = trial;
        most = std::max(most, odds);
      }
      if (most == before) steps[j] /= 2;
    }
    if (change < kNearBest) break;
  }
  return best;
}

}  // namespace sanov::chain
