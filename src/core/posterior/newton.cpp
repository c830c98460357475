#include "newton.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sanov::integration {
namespace {

// A climb is over when it can gain no more than this, by differences over no more than four
// standard deviations; or after this many rounds that each rose by less than kProgress.
constexpr double kFinalGain = 0.02;
constexpr double kGreatestBend = 16;
constexpr int kMostStalls = 10;
constexpr double kProgress = 0.1;

constexpr int kMostDetours = 2;
constexpr double kGreatestRadius = 4;
constexpr double kShrinkage = 0.25;

// The Jacobian alone leaves the logits no more variance than this.
constexpr double kGreatestVariance = 4;

// Differences span half a standard deviation, or a twentieth of the way to go if that is more, so
// that the rounds do not depend on the sample's size. They are bounded in logits and in growth.
constexpr double kLeastDifference = 0.5;
constexpr double kShareOfWay = 0.05;
constexpr double kLongestDifference = 0.25;
constexpr double kGreatestGrowth = 16;

// Adds step `index` of the stencil's first half, times `sign`.
void add_offset(const Square& basis, Index index, double sign, double* z) {
  const Index size = basis.size();
  Index first = index;
  Index second = -1;
  if (index >= size) {
    first = index - size;
    for (second = 1; first >= second; ++second) first -= second;
  }
  for (Index i = 0; i < size; ++i) {
    z[i] += sign * (basis(i, first) + (second < 0 ? 0 : basis(i, second)));
  }
}

}  // namespace

Newton::Newton(const Start& start)
    : row_(start.row),
      at_{start.z, Reals(start.z.size()), start.basis, start.basis, start.radius} {}

void Newton::add_stencil(Batch& batch) const {
  const State& from = detour_ ? *detour_ : at_;
  const Index size = length(from.z);
  const Index half = stencil_size(size) / 2;
  for (Index k = 0; k <= 2 * half; ++k) {
    batch.add(from.z, row_);
    double* z = &batch.z[batch.z.size() - size];
    for (Index i = 0; i < size; ++i) z[i] += from.step[i];
    if (k > 0) add_offset(from.basis, (k - 1) % half, k <= half ? 1 : -1, z);
  }
}

void Newton::advance(const Reals& values) {
  State trial = detour_ ? *detour_ : at_;
  const bool has_moved =
      std::any_of(at_.step.begin(), at_.step.end(), [](double step) { return step != 0; });
  for (Index i = 0; i < length(trial.z); ++i) trial.z[i] += trial.step[i];
  trial.value = values[0];
  const bool is_clear = *std::min_element(values.begin(), values.end()) > -kInfinity;
  stalls_ = trial.value > at_.value + kProgress ? 0 : stalls_ + 1;

  // A second detour is tried only if the first made up most of the loss.
  const bool is_promising =
      !detour_ || at_.value - trial.value < kShrinkage * (at_.value - detour_->value);
  if (trial.value >= at_.value || !has_moved) {
    at_ = std::move(trial);
    detour_.reset();
    detours_ = 0;
    is_done_ = is_clear ? plan_step(at_, values) : step_along_wall(values);
  } else if (is_clear && detours_ < kMostDetours && is_promising) {
    plan_step(trial, values);
    detour_ = std::move(trial);
    ++detours_;
    --stalls_;
  } else {
    retreat();
  }
  is_done_ = is_done_ || stalls_ >= kMostStalls;
}

// Returns whether the state is at the top.
bool Newton::plan_step(State& state, const Reals& values) {
  const Index size = length(state.z);
  const Index half = length(values) / 2;
  const auto bend_along = [&](Index k) {
    return 2 * values[0] - values[1 + k] - values[1 + half + k];
  };
  Square curvature(size);
  for (Index j = 0, pair = size; j < size; ++j) {
    curvature(j, j) = bend_along(j);
    for (Index i = 0; i < j; ++i, ++pair) {
      curvature(i, j) = curvature(j, i) = (bend_along(pair) - bend_along(i) - bend_along(j)) / 2;
    }
  }
  const Square vectors = curvature.diagonalise();
  state.root = state.basis = state.basis * vectors;

  Reals moves(size);
  double gain = 0;
  bool is_concave = true;
  bool is_cut = false;
  bool is_resolved = true;
  for (Index j = 0; j < size; ++j) {
    const double norm = state.basis.column_norm(j);
    const double bend = std::max(std::abs(curvature(j, j)), norm * norm / kGreatestVariance);
    double slope = 0;
    for (Index i = 0; i < size; ++i)
      slope += vectors(i, j) * (values[1 + i] - values[1 + half + i]) / 2;
    // The bottom of a valley has no slope either, so the step out of it is at least its width.
    if (curvature(j, j) < -kProgress)
      slope = std::copysign(std::max(std::abs(slope), std::sqrt(bend)), slope);
    gain += slope * slope / (2 * bend);
    // Cutting each direction on its own keeps a flat one from holding back the others.
    moves[j] = std::clamp(slope / bend, -state.radius / norm, state.radius / norm);
    is_cut = is_cut || moves[j] != slope / bend;
    is_concave = is_concave && curvature(j, j) > 0;
    is_resolved = is_resolved && bend < kGreatestBend;
    curvature(j, j) = bend;
  }
  std::fill(state.step.begin(), state.step.end(), 0);
  state.basis.add_product(moves.data(), state.step.data());
  if (is_cut) state.radius = std::min(2 * state.radius, kGreatestRadius);
  state.gain = kInfinity;
  if (is_concave) state.gain = gain;

  const double span = std::max(kLeastDifference, kShareOfWay * std::sqrt(2 * gain));
  for (Index j = 0; j < size; ++j) {
    const double deviation = 1 / std::sqrt(curvature(j, j));
    const double longest = kLongestDifference / state.basis.column_norm(j);
    state.root.scale_column(j, deviation);
    state.basis.scale_column(j, std::min({span * deviation, kGreatestGrowth, longest}));
  }
  return gain < kFinalGain && is_resolved;
}

// Some of the stencil is impossible: moves to its best point, or looks closer.
bool Newton::step_along_wall(const Reals& values) {
  const Index size = length(at_.z);
  const Index half = length(values) / 2;
  const Index best = std::max_element(values.begin(), values.end()) - values.begin();
  std::fill(at_.step.begin(), at_.step.end(), 0);
  if (best > 0) add_offset(at_.basis, (best - 1) % half, best <= half ? 1 : -1, at_.step.data());
  at_.root = at_.basis;
  at_.gain = kInfinity;

  // Where both steps along an axis are impossible, nothing is known of its slope yet.
  const auto is_blind = [&](Index j) {
    return std::max(values[1 + j], values[1 + half + j]) == -kInfinity;
  };
  bool has_blind_axis = false;
  for (Index j = 0; j < size; ++j) has_blind_axis = has_blind_axis || is_blind(j);
  const bool is_stuck = values[best] < values[0] + kProgress;
  for (Index j = 0; j < size; ++j) {
    if (has_blind_axis ? is_blind(j) : is_stuck) at_.basis.scale_column(j, kShrinkage);
  }
  const bool can_shrink = at_.basis.column_norm(0) > kEpsilon;
  if ((has_blind_axis || is_stuck) && values[0] > -kInfinity && can_shrink) --stalls_;
  if (values[best] == -kInfinity) return true;
  return !has_blind_axis && std::all_of(values.begin(), values.end(), [&](double value) {
    return value == -kInfinity || value > values[best] - 1;
  });
}

// The trial point was lower. Once the step is within the stencil, the differences were too coarse.
void Newton::retreat() {
  detour_.reset();
  at_.radius = 0;
  for (double& step : at_.step) {
    step *= kShrinkage;
    at_.radius = std::max(at_.radius, 2 * std::abs(step));
  }
  const Reals origin(at_.z.size());
  Reals scores(at_.z.size());
  if (at_.basis.triangular().standardise(at_.step.data(), origin.data(), scores.data()) < 1) {
    at_.step = origin;
    at_.basis.scale(kShrinkage);
  } else {
    --stalls_;
  }
}

Mode Newton::mode() const {
  Mode mode{at_.z, row_, at_.value, at_.root.triangular()};
  mode.log_mass = at_.value + mode.root.log_determinant() +
                  static_cast<double>(at_.z.size()) * std::log(kTwoPi) / 2;
  return mode;
}

}  // namespace sanov::integration
