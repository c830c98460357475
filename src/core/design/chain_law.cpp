#include "chain_law.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "../family/special.h"
#include "../quadrature/rows.h"

namespace sanov::design {
namespace {

// States and steps are quantiles at evenly spaced normal scores.
struct ChainResolution {
  Size count;
  double reach;  // The largest score.
  int pieces;    // Into which each panel of the next value is divided.
};

// A short reach, or outliers that a path would hardly ever show would rule a heavy-tailed design.
constexpr ChainResolution kRoughChain{20, 2.8, 2};
constexpr ChainResolution kFineChain{40, 4.5, 8};

// A chain that hardly reverts is followed for this many steps.
constexpr double kLongestMemory = 1000;

// How often the centre is moved to where the chain reverts, and the states to its stationary law.
constexpr int kCentringRounds = 3;
constexpr int kLayingRounds = 2;

class Builder {
 public:
  Builder(const chain::Transition& transition, const double* theta,
          const ChainResolution& resolution)
      : transition_(transition), theta_(theta), pieces_(resolution.pieces) {
    for (Size i = 0; i < resolution.count; ++i) {
      const double share = static_cast<double>(i) / static_cast<double>(resolution.count - 1);
      const double score = resolution.reach * (2 * share - 1);
      probabilities_.push_back(std::exp(normal_log_lower(score)));
      weights_.push_back(std::exp(-score * score / 2));
    }
    const double total = std::accumulate(weights_.begin(), weights_.end(), 0.0);
    for (double& weight : weights_) weight /= total;
  }

  // As if the chain were a linear autoregression.
  Doubles first_states() const {
    const Support& support = transition_.support();
    double centre = start();
    double slope = 0;
    for (int round = 0; round < kCentringRounds; ++round) {
      const chain::Spread step = transition_.locate({centre}, theta_, {})[0];
      const double nudged =
          towards(centre, centre + std::copysign(step.scale, step.centre - centre));
      slope = (transition_.locate({nudged}, theta_, {step})[0].centre - step.centre) /
              (nudged - centre);
      const double memory = slope < 1 ? std::min(1 / (1 - slope), kLongestMemory) : 0;
      centre = towards(centre, centre + memory * (step.centre - centre));
    }
    const double growth = 1 / std::sqrt(std::fmax(1 - slope * slope, 1 / kLongestMemory));
    Doubles states = next_values({centre});
    for (double& x : states) {
      const double stretched = centre + growth * (x - centre);
      x = stretched > support.lower && stretched < support.upper ? stretched : x;
    }
    std::sort(states.begin(), states.end());
    return states;
  }

  Law steps_from(Doubles states) const {
    states.erase(std::unique(states.begin(), states.end()), states.end());
    const Doubles next = states.size() > 1 ? next_values(states) : Doubles();
    Law law;
    Chain& chain = law.chain;
    chain.states = next.empty() ? 0 : states.size();
    for (Size i = 0; i < next.size(); ++i) {
      const auto above = std::upper_bound(states.begin() + 1, states.end() - 1, next[i]);
      chain.from.push_back(i / weights_.size());
      chain.to.push_back(static_cast<Size>(above - states.begin()) - 1);
      chain.p.push_back(weights_[i % weights_.size()]);
      chain.share.push_back(std::clamp((next[i] - above[-1]) / (above[0] - above[-1]), 0.0, 1.0));
      law.points.insert(law.points.end(), {next[i], states[chain.from.back()]});
    }
    return law;
  }

  // Across the stationary law of the next value.
  Doubles states_after(const Law& law) const {
    const Doubles visits = ChainSystem(law.chain).visits();
    Sizes order = sequence(law.chain.p.size());
    std::sort(order.begin(), order.end(),
              [&](Size a, Size b) { return law.points[2 * a] < law.points[2 * b]; });
    Doubles points;
    Doubles mass;
    for (const Size i : order) {
      points.push_back(law.points[2 * i]);
      mass.push_back(visits[law.chain.from[i]] * law.chain.p[i]);
    }
    return quantiles(points, mass, probabilities_);
  }

 private:
  double start() const {
    const Support& support = transition_.support();
    if (std::isfinite(support.upper - support.lower)) return (support.lower + support.upper) / 2;
    if (std::isfinite(support.lower)) return support.lower + std::abs(support.lower) + 1;
    return std::isfinite(support.upper) ? support.upper - std::abs(support.upper) - 1 : 0;
  }

  // Stops halfway to an end of the support, if `goal` lies beyond it.
  double towards(double from, double goal) const {
    const Support& support = transition_.support();
    const double within = std::clamp(goal, support.lower, support.upper);
    return within > support.lower && within < support.upper ? goal : (from + within) / 2;
  }

  // The quantiles from one state after another.
  Doubles next_values(const Doubles& states) const {
    chain::Rows rows(transition_, theta_, states, transition_.locate(states, theta_, {}),
                     [](double /*from*/, Doubles& /*places*/) {});
    std::vector<int> pieces(rows.panels().size(), pieces_);
    rows.split(pieces);
    std::vector<Law> laws(states.size());
    for (Size i = 0; i < rows.to().size(); ++i) {
      Law& own = laws[rows.panels()[i / chain::kRowPanelSize].row];
      if (!(rows.shares()[i] > 0)) continue;
      own.points.push_back(rows.to()[i]);
      own.mass.push_back(rows.shares()[i]);
    }
    Doubles next;
    for (const Law& own : laws) {
      if (own.points.size() < 2) return {};
      for (const double x : quantiles(own.points, own.mass, probabilities_)) next.push_back(x);
    }
    return next;
  }

  const chain::Transition& transition_;
  const double* theta_;
  int pieces_;
  Doubles probabilities_;
  Doubles weights_;
};

}  // namespace

Law chain_law(const chain::Transition& transition, const double* theta, Detail detail) {
  const Builder builder(transition, theta, detail == Detail::kFine ? kFineChain : kRoughChain);
  Law law = builder.steps_from(builder.first_states());
  for (int round = 0; round < kLayingRounds && !law.points.empty(); ++round) {
    law = builder.steps_from(builder.states_after(law));
  }
  return law;
}

}  // namespace sanov::design
