#include "lattice.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sanov::integration {
namespace {

// However little a line holds, its tails may lose no more than this share of it.
constexpr double kGreatestTail = 0.02;

// A tail that does not fall is taken to go on for this many steps.
constexpr double kLongestTail = 100;

// A likelihood may level off, and a wide range then give the plateau mass. So an end goes on until
// such a plateau would hold no more than this many times what a tail may.
constexpr double kPlateauAllowance = 300;

constexpr Index kFirstOuterSteps = 3;
constexpr double kMostOuterSteps = 2;
constexpr double kMostInnerSteps = 8;

// A line that holds less than this share may be rougher, by the square root of the ratio.
constexpr double kFullShare = 0.25;

constexpr double kGreatestGapRatio = 2.5;
constexpr double kNarrowestGap = 1e-14;
constexpr double kGreatestLogRatio = 200;

// At a cliff the log density falls by this much within this share of a step.
constexpr double kCliffFall = 1;
constexpr double kCliffGap = 0.05;

// An empty inner line is tried again whenever its neighbours have come this much closer.
constexpr double kRetryGap = 0.3;

// An unverified value matters beside a node with this share of the posterior.
constexpr double kFailureShare = 1e-4;

// A second peak rises this many times above a valley, and holds this share of the posterior.
constexpr double kProminence = 2;
constexpr double kPeakShare = 1e-5;

}  // namespace

Reals quadrature_weights(const Reals& t) {
  const Index size = length(t);
  Reals weights(size);
  // Subtracts `factor` times the second divided difference around knot k.
  const auto correct = [&](Index k, double factor) {
    const double scale = factor / (t[k + 1] - t[k - 1]);
    const double left = scale / (t[k] - t[k - 1]);
    const double right = scale / (t[k + 1] - t[k]);
    weights[k - 1] -= left;
    weights[k] += left + right;
    weights[k + 1] -= right;
  };
  for (Index k = 0; k + 1 < size; ++k) {
    const double gap = t[k + 1] - t[k];
    weights[k] += gap / 2;
    weights[k + 1] += gap / 2;
    double left_share = k > 0 ? 1 : 0;
    if (k > 0 && k + 2 < size) left_share = (t[k + 2] - t[k + 1] + gap / 2) / (t[k + 2] - t[k - 1]);
    if (k > 0) correct(k, left_share * gap * gap * gap / 6);
    if (k + 2 < size) correct(k + 1, (1 - left_share) * gap * gap * gap / 6);
  }
  return weights;
}

Lattice::Lattice(const Peak& peak, std::array<double, 2> bounds, const Accuracy& accuracy,
                 std::vector<Node>& nodes, Index probes, bool reuses_probes)
    : stretch_(peak.stretch), bounds_(bounds), accuracy_(accuracy) {
  for (Index i = 0; i < probes && !reuses_probes; ++i) {
    const double z = nodes[i].z;
    if (z < bounds[0] || z > bounds[1]) continue;
    witnesses_.push_back({stretch_.t(z), nodes[i].value + std::log(stretch_.slope(z))});
  }
  for (double& bound : bounds_) {
    if (std::isfinite(bound)) bound = stretch_.t(bound);
  }
  // As far as a normal density would need.
  const double fall = std::min(peak.log_mass - accuracy.log_whole, 0.0) - std::log(accuracy.tail);
  const double reach = Stretch{0, 1}.t(std::sqrt(2 * std::max(fall - 3, 0.0))) / accuracy.step;
  const auto probe_steps = static_cast<Index>(std::lround(kProbeDistance / accuracy.step));
  const Index steps =
      std::max(accuracy.is_innermost ? static_cast<Index>(reach) : kFirstOuterSteps, probe_steps);
  knots_.reserve(2 * (steps + kFirstOuterSteps));
  for (Index k = -steps; k <= steps; ++k) {
    const double t = accuracy.step * static_cast<double>(k);
    if (reuses_probes && (k == 0 || std::abs(k) == probe_steps)) {
      const Index node = 1 + k / probe_steps;
      knots_.push_back({t, std::log(stretch_.slope(nodes[node].z)), node, accuracy.step});
    } else if (k == 0 ||
               (t > bounds_[0] + accuracy.step / 2 && t < bounds_[1] - accuracy.step / 2)) {
      knots_.push_back(add_node(t, accuracy_.step, nodes));
    }
  }
}

Lattice::Knot Lattice::add_node(double t, double gap, std::vector<Node>& nodes) const {
  const double z = stretch_.z(t);
  const double log_slope = std::log(stretch_.slope(z));
  nodes.push_back({z, log_slope + accuracy_.log_step});
  return {t, log_slope, length(nodes) - 1, gap};
}

bool Lattice::improve(std::vector<Node>& nodes) {
  measure(nodes);
  if (top_ == -kInfinity) return false;
  const std::array<Index, 2> steps{steps_outward(0, nodes), steps_outward(1, nodes)};
  for (const int side : {0, 1}) {
    const double step = side == 0 ? -accuracy_.step : accuracy_.step;
    double t = side == 0 ? t_.front() : t_.back();
    for (Index k = 0; k < steps[side] && t != bounds_[side]; ++k) {
      t = (bounds_[side] - t) / step < 1.5 ? bounds_[side] : t + step;
      knots_.insert(side == 0 ? knots_.begin() : knots_.end(), add_node(t, accuracy_.step, nodes));
    }
  }
  if (steps[0] + steps[1] > 0 || split(interval_errors(nodes), nodes)) return true;
  finish(nodes);
  return false;
}

void Lattice::measure(const std::vector<Node>& nodes) {
  const Index size = length(knots_);
  t_.resize(size);
  log_density_.resize(size);
  density_.resize(size);
  top_ = -kInfinity;
  for (Index k = 0; k < size; ++k) {
    t_[k] = knots_[k].t;
    log_density_[k] = nodes[knots_[k].node].value + knots_[k].log_slope;
    top_ = std::max(top_, log_density_[k]);
  }
  for (const Probe& witness : witnesses_) top_ = std::max(top_, witness.value);
  mass_ = error_ = 0;
  for (Index k = 0; k < size; ++k) {
    log_density_[k] -= top_;
    density_[k] = std::exp(log_density_[k]);
    if (k > 0) mass_ += (t_[k] - t_[k - 1]) * (density_[k] + density_[k - 1]) / 2;
  }
  whole_ = std::max(mass_, std::exp(std::min(accuracy_.log_whole - top_, kGreatestLogRatio)));
}

// How many nodes to add at one end. If none, the tail beyond it joins the error.
Index Lattice::steps_outward(int side, const std::vector<Node>& nodes) {
  const Index end = side == 0 ? 0 : length(t_) - 1;
  if (t_[end] == bounds_[side]) return 0;
  if (t_.size() == 1) return 1;
  const double most = accuracy_.is_innermost ? kMostInnerSteps : kMostOuterSteps;
  const double allowed = std::min(accuracy_.tail * whole_, kGreatestTail * mass_);
  const double outward = side == 0 ? -1 : 1;
  for (const Probe& witness : witnesses_) {
    const double steps = outward * (witness.z - t_[end]) / accuracy_.step;
    if (steps > 0 && std::exp(witness.value - top_) > allowed) {
      return static_cast<Index>(std::min(std::ceil(steps), most));
    }
  }
  if (density_[end] == 0) return 0;
  const double fall = log_density_[side == 0 ? 1 : end - 1] - log_density_[end];
  const double steps_left = fall > 1 / kLongestTail ? 1 / std::expm1(fall) : kLongestTail;
  const double tail = accuracy_.step * density_[end] * steps_left;
  double excess = tail / allowed;
  if (!std::isfinite(bounds_[side])) {
    const double z = nodes[knots_[end].node].z;
    const double plateau = density_[end] / stretch_.slope(z) * (1 + std::exp(-outward * z));
    excess = std::max(excess, plateau / (kPlateauAllowance * accuracy_.tail * whole_));
  }
  if (excess <= 1) {
    error_ += tail;
    return 0;
  }
  // Half of what a straight tail would need, since most bend down.
  const double steps = fall > 0 ? std::log(excess) / fall / 2 : most;
  return static_cast<Index>(std::clamp(std::round(steps), 1.0, most));
}

// Halves the intervals whose errors are too large, and any that would be left far wider than their
// neighbours. Returns whether there were any.
bool Lattice::split(const Reals& errors, std::vector<Node>& nodes) {
  const Index count = length(errors);
  // Refinement that goes on and on has met a jump or ripples, where each digit costs as much as the
  // last. So the more nodes there are, the less is asked of them.
  const double crowding = static_cast<double>(count) * accuracy_.step / (t_.back() - t_.front());
  const double tolerance =
      std::min(accuracy_.interval * crowding * crowding, accuracy_.rough_interval);
  const double allowed = tolerance * std::max(mass_, std::sqrt(kFullShare * whole_ * mass_));
  Reals gaps(count);
  bool has_split = false;
  for (Index k = 0; k < count; ++k) {
    gaps[k] = t_[k + 1] - t_[k];
    const double z = nodes[knots_[k].node].z;
    if (errors[k] > allowed &&
        nodes[knots_[k + 1].node].z - z > kNarrowestGap * (1 + std::abs(z))) {
      gaps[k] /= 2;
      has_split = true;
      const bool is_steep = std::abs(log_density_[k + 1] - log_density_[k]) > kCliffFall;
      has_cliff_ = has_cliff_ || (is_steep && gaps[k] < kCliffGap * accuracy_.step);
    }
    error_ += errors[k];
  }
  const auto balance = [&](Index k, Index neighbour) {
    if (gaps[k] <= kGreatestGapRatio * gaps[neighbour] || gaps[k] < t_[k + 1] - t_[k]) return;
    gaps[k] /= 2;
    has_split = true;
  };
  for (Index k = 1; k < count; ++k) balance(k, k - 1);
  for (Index k = count - 2; k >= 0; --k) balance(k, k + 1);
  if (!has_split) return false;

  std::vector<Knot> knots{knots_[0]};
  for (Index k = 0; k < count; ++k) {
    const bool is_split = gaps[k] < t_[k + 1] - t_[k];
    // An inner line that found no mass may have had poor seeds, so it gets those of close
    // neighbours.
    const auto retry = [&](Knot& knot) {
      if (is_split && nodes[knot.node].is_empty && gaps[k] < kRetryGap * knot.gap) {
        knot = add_node(knot.t, gaps[k], nodes);
      }
    };
    retry(knots.back());
    if (is_split) knots.push_back(add_node(t_[k] + gaps[k], gaps[k], nodes));
    knots.push_back(knots_[k + 1]);
    retry(knots.back());
  }
  knots_ = std::move(knots);
  is_refined_ = true;
  return true;
}

void Lattice::finish(const std::vector<Node>& nodes) {
  const Index size = length(knots_);
  for (Index k = 0; k < size; ++k) {
    const double beside =
        std::max(density_[std::max<Index>(k - 1, 0)], density_[std::min(k + 1, size - 1)]);
    const Index failure = nodes[knots_[k].node].failure;
    if (failure >= 0 && beside * accuracy_.step > kFailureShare * whole_) failure_ = failure;
  }
  double highest = 0;
  double valley = kInfinity;
  for (const double density : density_) {
    if (density > kProminence * valley && density > kPeakShare * whole_) has_second_peak_ = true;
    highest = std::max(highest, density);
    if (kProminence * density < highest && highest > kPeakShare * whole_) {
      valley = std::min(valley, density);
    }
  }
  // Beyond an open end the density is as good as zero, and the rule needs no end correction.
  Reals places = t_;
  const Index before = t_.front() == bounds_[0] ? 0 : 2;
  for (Index k = 0; k < before; ++k) places.insert(places.begin(), 2 * places[0] - places[1]);
  for (int k = 0; k < 2 && t_.back() != bounds_[1]; ++k) {
    places.push_back(2 * places.back() - places[places.size() - 2]);
  }
  const Reals weights = quadrature_weights(places);
  shares_.assign(weights.begin() + before, weights.begin() + before + size);
  mass_ = 0;
  for (Index k = 0; k < size; ++k) mass_ += shares_[k] *= density_[k];
  for (double& share : shares_) share /= mass_;
  if (is_refined_) mass_ = interpolated_mass();
}

}  // namespace sanov::integration
