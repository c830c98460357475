#include "chain_layout.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sanov::chain {
namespace {

// The chance that a sample passes an end of the window. A light tail gets kLeastReach scales
// anyway.
constexpr double kTailChance = 0.01;
constexpr double kLeastReach = 6;

// At that reach, states are even within this many scales. Heavier tails have fewer.
constexpr double kMostEvenScales = 4;
constexpr double kLeastEvenScales = 0.6;
constexpr double kLightEvenScales = 1.5;  // However wide the window is beside a light tail.

// Under the heaviest tails, one far step and the way back from it can make the bulk wide, though
// most other steps still lie within a few of their own scales. The states keep to so many of those.
constexpr double kHeavyCore = 3;

// An end that forgetting has left less than this is no longer kept in the window.
constexpr double kForgotten = 1e-3;

// A state stands this many scales off an end of the support, where a density may be degenerate.
constexpr double kClearance = 1e-6;

// The bulk is that of a Student t fitted to the occupancy, so that a heavy tail does not set it.
// For a normal, the t's scale is kNormalScale times the SD.
constexpr double kFreedom = 3;
constexpr double kNormalScale = 0.82;
constexpr int kFittingRounds = 12;
constexpr double kMostRescaling = 3;

constexpr double kLeastOccupancy = 1e-6;

// The lowest and highest of the ends that count, or infinities the wrong way round.
std::array<double, 2> end_range(const Sketch& sketch) {
  std::array<double, 2> range{kEndless, -kEndless};
  for (std::size_t i = 0; i < sketch.ends.size(); ++i) {
    if (std::max(std::abs(sketch.net[i]), sketch.finishes[i]) < kForgotten) continue;
    range = {std::min(range[0], sketch.ends[i]), std::max(range[1], sketch.ends[i])};
  }
  return range;
}

}  // namespace

double origin_of(const Support& support, const Sketch& sketch) {
  if (!sketch.ends.empty()) {
    Doubles ends = sketch.ends;
    std::sort(ends.begin(), ends.end());
    return (ends[(ends.size() - 1) / 2] + ends[ends.size() / 2]) / 2;
  }
  if (std::isfinite(support.upper - support.lower)) return (support.lower + support.upper) / 2;
  if (std::isfinite(support.lower)) return support.lower + std::abs(support.lower) + 1;
  return std::isfinite(support.upper) ? support.upper - std::abs(support.upper) - 1 : 0;
}

Spread model_bulk(const Transition& transition, const Sketch& sketch, const double* theta) {
  const Support& support = transition.support();
  const double origin = origin_of(support, sketch);
  const Spread step = transition.locate({origin}, theta, {})[0];
  const double room = support.upper - origin > origin - support.lower ? support.upper - origin
                                                                      : support.lower - origin;
  const double nudge = std::clamp(room / 2, -2 * step.scale, 2 * step.scale);
  const double slope =
      (transition.locate({origin + nudge}, theta, {step})[0].centre - step.centre) / nudge;
  const double sequences =
      sketch.unknown_ends + std::accumulate(sketch.finishes.begin(), sketch.finishes.end(), 0.0);
  const double steps = std::max(sketch.n / std::max(sequences, 1.0), 1.0);
  // A chain that does not revert can only have stayed near its ends.
  const double memory = slope < 1 ? std::min(1 / (1 - slope), steps) : 0;
  const double growth = 1 / std::sqrt(std::max(1 - slope * slope, 1 / std::min(steps, 10.0)));
  Spread bulk{origin + (step.centre - origin) * memory, step.scale * growth};
  bulk.centre = std::clamp(bulk.centre, support.lower, support.upper);
  return bulk;
}

// The least divergence may need ever more room, as a random walk's does. No path has more than its
// steps can cover.
Spread flow_bulk(const Sketch& sketch, const Mesh& mesh, const FlowProgram& program, Spread start) {
  const Doubles& x = mesh.states().x();
  const Doubles& occupancy = program.point().occupancy;
  const double total = std::accumulate(occupancy.begin(), occupancy.end(), 0.0);
  double centre = start.centre;
  double scale = kNormalScale * start.scale;
  for (int round = 0; round < kFittingRounds; ++round) {
    double weights = 0;
    double sum = 0;
    double squares = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double z = (x[i] - centre) / scale;
      const double weight = occupancy[i] / (kFreedom + z * z);
      weights += weight;
      sum += weight * z;
      squares += weight * z * z;
    }
    centre += scale * sum / weights;
    scale *= std::sqrt(squares / weights);
    scale = std::clamp(scale, kNormalScale * start.scale / kMostRescaling,
                       kNormalScale * start.scale * kMostRescaling);
  }
  double travel = 0;
  for (std::size_t state = 0; state < x.size(); ++state) {
    for (std::size_t i = mesh.cells().row_start[state]; i < mesh.cells().row_start[state + 1];
         ++i) {
      travel += occupancy[state] * program.shares()[i] * std::abs(mesh.to(i) - x[state]);
    }
  }
  const auto [least, most] = end_range(sketch);
  const double room = std::max(most - least, 0.0) + travel / std::sqrt(total);
  return {centre, std::min(scale / kNormalScale, std::max(room, start.scale / kMostRescaling))};
}

Spread Pursuit::next(Spread now, Spread wanted) {
  const double shift = (wanted.centre - now.centre) / now.scale;
  const double stretch = std::log(wanted.scale / now.scale);
  if (shift * shift_ + stretch * stretch_ < 0) share_ /= 2;
  shift_ = shift;
  stretch_ = stretch;
  return {now.centre + share_ * shift * now.scale, now.scale * std::exp(share_ * stretch)};
}

Layout layout_for(const Transition& transition, const Sketch& sketch, const double* theta,
                  Spread bulk, double widening) {
  const Support& support = transition.support();
  const double clearance = kClearance * std::min(bulk.scale, support.upper - support.lower);
  const double lowest = support.lower + clearance;
  const double highest = support.upper - clearance;
  bulk.centre = std::clamp(bulk.centre, lowest, highest);
  const Spread step = transition.locate({bulk.centre}, theta, {bulk})[0];
  const Reach reach = transition.reach(bulk.centre, step, theta,
                                       std::log(kTailChance / (2 * std::max(sketch.n, 1.0))));
  // A narrow minimiser may still have the model's own tails.
  const double unit = std::max(bulk.scale, widening * step.scale);
  const auto [least, most] = end_range(sketch);
  const double margin = unit * kLeastReach / 2;
  Layout layout{bulk, step.scale};
  layout.lower = std::max(
      std::min(bulk.centre - unit * std::max(reach.below, kLeastReach), least - margin), lowest);
  layout.upper = std::min(
      std::max(bulk.centre + unit * std::max(reach.above, kLeastReach), most + margin), highest);
  const double heaviness = std::max({reach.below, reach.above, kLeastReach}) / kLeastReach;
  layout.even_scales = std::max(kMostEvenScales / std::sqrt(heaviness), kLeastEvenScales);
  const bool is_heavy = layout.even_scales == kLeastEvenScales;
  layout.core = is_heavy ? std::min(bulk.scale, kHeavyCore * step.scale) : bulk.scale;
  // However far the window reaches, the states must stay few.
  const double extent = (layout.upper - layout.lower) / (2 * kLeastReach * bulk.scale);
  layout.even_scales =
      std::min(layout.even_scales, std::max(kMostEvenScales / std::sqrt(extent), kLightEvenScales));
  return layout;
}

double distance(Spread a, Spread b) {
  return std::max(std::abs(a.centre - b.centre) / std::max(a.scale, b.scale),
                  std::abs(std::log(a.scale / b.scale)));
}

Doubles typical_shares(const Layout& layout, const States& states) {
  const Doubles& x = states.x();
  Doubles shares(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double score = layout.score(x[i]);
    shares[i] = std::exp(-score * score / 2) * (layout.score(x[std::min(i + 1, x.size() - 1)]) -
                                                layout.score(x[i > 0 ? i - 1 : 0]));
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return shares;
}

double anchor_of(const Sketch& sketch, const Layout& layout) {
  const auto most = std::max_element(sketch.finishes.begin(), sketch.finishes.end());
  if (most == sketch.finishes.end() || *most == 0) return layout.bulk.centre;
  return sketch.ends[most - sketch.finishes.begin()];
}

FlowPoint transfer(FlowPoint point, const States& before, const States& after, double n) {
  Doubles potential(after.size());
  Doubles occupancy(after.size());
  for (std::size_t i = 0; i < after.size(); ++i) {
    const double x = after.x()[i];
    potential[i] = before.interpolate(point.potential, x);
    const std::size_t gap = before.gap(x);
    const double share =
        std::clamp((x - before.x()[gap]) / (before.x()[gap + 1] - before.x()[gap]), 0.0, 1.0);
    occupancy[i] = after.width(i) * std::pow(point.occupancy[gap] / before.width(gap), 1 - share) *
                   std::pow(point.occupancy[gap + 1] / before.width(gap + 1), share);
  }
  const double total = std::accumulate(occupancy.begin(), occupancy.end(), 0.0);
  for (double& count : occupancy) count = std::max(count * n / total, kLeastOccupancy);
  point.potential = std::move(potential);
  point.occupancy = std::move(occupancy);
  return point;
}

}  // namespace sanov::chain
