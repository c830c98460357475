#include "maximum.h"

#include <algorithm>
#include <cmath>

#include "climb.h"
#include "search.h"

namespace sanov {

using namespace integration;

namespace {

// The mode of a high power of the density, Jacobian and all, is close to its maximum. The power
// rises in stages, each of which starts within a few standard deviations of its top.
constexpr double kPowerStep = 100;
constexpr int kStages = 4;

// Pressed against an edge, a logit keeps a spread near one however high the power.
constexpr double kInteriorRoom = 1e-3;
constexpr double kInteriorSpread = 0.3;

// The step of a linear approximation, in standard deviations of the density itself, and its limits.
constexpr double kLinearSpread = 0.01;
constexpr double kLeastRelativeStep = 1e-7;
constexpr double kGreatestStep = 1e-5;

// Of the modes of a search, those this far below the best cannot hold the maximum.
constexpr double kMargin = 5;

Maximum describe(const Mode& mode, const Value& value, double power) {
  Maximum maximum{from_logits(mode.z), mode.row, value, {}, {}};
  for (Index i = 0; i < length(mode.z); ++i) {
    const double room = std::min(maximum.u[i], 1 - maximum.u[i]);
    const double spread = mode.root.row_norm(i);
    const double step = std::max(kLinearSpread * spread * std::sqrt(power), kLeastRelativeStep);
    maximum.is_interior.push_back(room > kInteriorRoom || spread < kInteriorSpread ? 1 : 0);
    maximum.step.push_back(std::min({step * room, kGreatestStep, room / 2}));
  }
  return maximum;
}

std::vector<Maximum> polish(Density& density, std::vector<Start> starts, double margin,
                            Monitor& monitor) {
  std::vector<Maximum> maxima(starts.size());
  Indices active;
  for (Index i = 0; i < length(starts); ++i) active.push_back(i);
  for (int stage = 0; stage < kStages && !active.empty(); ++stage) {
    const double power = std::pow(kPowerStep, stage);
    Surface surface(density, monitor, power);
    std::vector<Start> chosen;
    for (const Index i : active) chosen.push_back(starts[i]);
    // At first the Jacobian outweighs the margin, and says nothing of where the maximum is.
    std::vector<Mode> modes =
        climb(surface, chosen, -kInfinity, stage > 0 ? power * margin : kInfinity);
    Batch batch;
    for (const Mode& mode : modes) batch.add(mode.z, mode.row);
    const std::vector<Evaluation> results = surface(batch, -kInfinity);
    double best = -kInfinity;
    for (const Evaluation& result : results) best = std::max(best, result.height);

    Indices next;
    for (Index k = 0; k < length(active); ++k) {
      const Index i = active[k];
      const bool is_better = results[k].height / power >= maxima[i].value.log_density();
      if (stage == 0 || is_better) maxima[i] = describe(modes[k], results[k].value, power);
      if (results[k].height == -kInfinity) continue;
      if (stage > 0 && results[k].height < best - power * margin) continue;
      starts[i] = start_from(modes[k]);
      starts[i].basis.scale(1 / std::sqrt(kPowerStep));
      next.push_back(i);
    }
    active = next;
  }
  return maxima;
}

}  // namespace

std::vector<Maximum> maximise_from(Density& density, const Points& starts, double margin,
                                   Monitor& monitor) {
  std::vector<Start> all;
  for (Index i = 0; i < length(starts.row); ++i) all.push_back(start_at(starts, i));
  return polish(density, all, margin, monitor);
}

Maximum maximise(Density& density, Monitor& monitor) {
  Surface surface(density, monitor);
  std::vector<Start> starts;
  for (const Mode& mode : find_modes(surface)) starts.push_back(start_from(mode));
  if (starts.empty()) throw surface.no_mass();
  const std::vector<Maximum> maxima = polish(density, starts, kMargin, monitor);
  return *std::max_element(maxima.begin(), maxima.end(), [](const Maximum& a, const Maximum& b) {
    return a.value.log_density() < b.value.log_density();
  });
}

}  // namespace sanov
