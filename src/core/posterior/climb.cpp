#include "climb.h"

#include <algorithm>
#include <cmath>

#include "newton.h"

namespace sanov::integration {
namespace {

constexpr int kMostClimbingSteps = 100;

// A tentative climb is given up if, after these rounds, its top is still this far above it.
constexpr int kTentativeRounds = 3;
constexpr double kTentativeGain = 2;

// A climb may gain this many times what its quadratic model promises.
constexpr double kClimbOptimism = 20;

// A trial point this far below the last stencil, and as much again as that spanned, is rejected
// whatever its exact value.
constexpr double kRejectedFall = 25;

constexpr double kFirstDifference = 0.02;
constexpr double kStartInsideEdge = 1e-3;
constexpr double kLongestReach = 2;

}  // namespace

Start start_among(const Reals& z, Index row, double spacing) {
  Start start{z, row, Square(length(z)), 0};
  for (Index i = 0; i < length(z); ++i) {
    const double u = from_logit(z[i]);
    const double reach = std::min(spacing / (u * (1 - u)), kLongestReach);
    start.basis(i, i) = reach / 8;
    start.radius = std::max(start.radius, 2 * reach);
  }
  return start;
}

Start start_at(const Points& points, Index index) {
  Start start{{}, points.row[index], Square(points.u.rows(), kFirstDifference)};
  for (Index i = 0; i < points.u.rows(); ++i) {
    const double u = points.u(i, index);
    start.z.push_back(to_logit(u >= 1 ? 1 - kStartInsideEdge : u > 0 ? u : kStartInsideEdge));
  }
  return start;
}

Start start_from(const Mode& mode) {
  Start start{mode.z, mode.row, mode.root};
  start.basis.scale(0.25);
  return start;
}

std::vector<Mode> climb(Surface& surface, const std::vector<Start>& starts, double floor,
                        double margin, const std::vector<Mode>& known) {
  std::vector<Newton> climbs(starts.begin(), starts.end());
  std::vector<Mode> ends(starts.size());
  Indices active;
  for (Index i = 0; i < length(starts); ++i) active.push_back(i);
  double best = -kInfinity;
  for (const Mode& mode : known) best = std::max(best, mode.value);

  Reals values(Newton::stencil_size(surface.dimension()));
  double rejected = -kInfinity;
  for (int round = 1; !active.empty(); ++round) {
    Batch batch;
    for (const Index i : active) climbs[i].add_stencil(batch);
    const std::vector<Evaluation> results = surface(batch, std::max(floor, rejected));
    for (const Evaluation& result : results) best = std::max(best, result.log_density);

    rejected = kInfinity;
    const Evaluation* result = results.data();
    Indices next;
    for (const Index i : active) {
      double lowest = kInfinity;
      double highest = -kInfinity;
      for (double& value : values) {
        value = result->log_density;
        lowest = std::min(lowest, result->height);
        highest = std::max(highest, result++->height);
      }
      Newton& newton = climbs[i];
      newton.advance(values);
      if (starts[i].is_tentative && round >= kTentativeRounds && !newton.is_done() &&
          newton.gain() > kTentativeGain) {
        continue;
      }
      bool is_over = newton.is_done() || round == kMostClimbingSteps ||
                     newton.value() + kClimbOptimism * newton.gain() < best - 2 * margin;
      if (!is_over && !known.empty()) {
        const Mode here = newton.mode();
        is_over = std::any_of(known.begin(), known.end(), [&](const Mode& mode) {
          return mode.squared_distance(here.z.data(), here.row) < 1;
        });
      }
      if (is_over) {
        ends[i] = newton.mode();
      } else {
        next.push_back(i);
        rejected = std::min(rejected, lowest > -kInfinity ? 2 * lowest - highest : lowest);
      }
    }
    rejected -= kRejectedFall;
    active = next;
  }
  return ends;
}

}  // namespace sanov::integration
