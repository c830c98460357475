#include "intervals.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "../kernel/orthogonal.h"
#include "rank.h"
#include "spacing.h"

namespace sanov {
namespace {

// A column with less than this share of its length to itself is a combination of those before it.
constexpr double kCombination = 1e-9;

// A move of fewer standard errors than this is not made. After the first few, moves fade out within
// one standard error: a rule that stopped them would make the likelihood jump.
constexpr double kCentred = 0.003;
constexpr int kWholeMoves = 2;
constexpr int kMostMoves = 40;
constexpr int kMostFailures = 2;

// In standard deviations of one observation.
constexpr double kLongestMove = 0.5;

// A gate's count can be certain, or follow from the sums, and a Gaussian cannot.
constexpr double kLeastCountVariance = 1e-3;

// The limits of a column's sum, moved to half a step beyond the totals that can occur between them.
Slab limits_of(const Problem& problem, const Face& face, Index j) {
  const double n = problem.n;
  const Column& column = face.columns[j];
  Slab slab{{}, n * column.lower, n * column.upper};
  // Squares about a centre that moves have no lattice.
  if (problem.events.is_spread && column.component == 0) return slab;
  const Spacing spacing = spacing_of(face.features.col(j).head(face.size()));
  const auto [first, last] = spacing.steps_within(slab.lower, slab.upper, n);
  if (spacing.step == 0 || n != std::round(n) || first > last) return slab;
  const auto total = [&](double steps) { return n * spacing.origin + steps * spacing.step; };
  return {{}, total(first - 0.5), total(last + 0.5), spacing.step};
}

}  // namespace

IntervalIntegral::IntervalIntegral(const Problem& problem, const Face& face, double tolerance,
                                   Monitor& monitor)
    : problem_(problem), whole_(face), face_(face) {
  choose_coordinates();
  face_.known_feasible = false;
  face_.columns.clear();
  face_.features.resize(Eigen::NoChange, length(sources_));
  Vector blur(length(sources_) - first_ - count_);
  for (Index j = 0; j < length(sources_); ++j) {
    face_.features.col(j) = whole_.features.col(sources_[j]);
    Column& column = face_.columns.emplace_back(whole_.columns[sources_[j]]);
    if (column.is_event) {
      column.lower = column.upper = 0;
      ranges_.push_back(kernel().range(face_.features.col(j).data(), face_.size()));
    }
    if (j < first_ + count_) continue;
    blur[j - first_ - count_] = problem.events.blur[column.component];
    gates_.push_back(limits_of(problem, whole_, sources_[j]));
  }
  around_.emplace(count_, std::move(blur), problem.n);
  lay_slabs();
  resolution_ = resolution_of(face_, problem);
  solver_ = independent_solver(face_, tolerance, monitor);
  saddlepoint_.emplace(resolution_, problem.n);
  if (problem.extremes.lone.size() > 0)
    largest_.emplace(face_, resolution_, problem.extremes, problem.n);
}

// Gram-Schmidt. Shares of all the bins are the usual events that depend on each other.
void IntervalIntegral::choose_coordinates() {
  Matrix basis = whole_.features.topRows(whole_.size());
  const Vector scales = row_scales(basis);
  Matrix upper = Matrix::Zero(whole_.width(), whole_.width());
  combinations_ = upper;
  Indices fixed;
  Indices others;
  for (Index j = 0; j < whole_.width(); ++j) {
    const Column& column = whole_.columns[j];
    (column.is_event ? events_ : column.is_equality() ? fixed : others).push_back(j);
  }
  // A mean and its square come first, whichever is exact.
  std::sort(events_.begin(), events_.end(), [&](Index a, Index b) {
    return whole_.columns[a].component < whole_.columns[b].component;
  });
  first_ = length(fixed);
  fixed.insert(fixed.end(), events_.begin(), events_.end());
  for (const Index j : fixed) {
    const Index kept = length(sources_);
    basis.col(kept) = scales.cwiseProduct(whole_.features.col(j).head(whole_.size()));
    const double before = basis.col(kept).stableNorm();
    Vector parts = remove_overlap(basis.leftCols(kept), basis.col(kept));
    const double left = basis.col(kept).stableNorm();
    if (kept <= first_ || left > kCombination * before) {
      basis.col(kept) /= left;
      upper.col(kept).head(kept + 1) << parts, left;
      combinations_(kept, j) = 1;
      sources_.push_back(j);
      continue;
    }
    for (Index i = kept - 1; i >= 0; --i) {
      combinations_(i, j) = parts[i] / upper(i, i);
      parts.head(i) -= combinations_(i, j) * upper.col(i).head(i);
    }
  }
  count_ = length(sources_) - first_;
  for (const Index j : others) {
    combinations_(length(sources_), j) = 1;
    sources_.push_back(j);
  }
  combinations_.conservativeResize(length(sources_), Eigen::NoChange);
}

void IntervalIntegral::lay_slabs() {
  for (const Index j : events_) {
    limits_.push_back(limits_of(problem_, whole_, j));
    limits_.back().direction = combinations_.col(j).segment(first_, count_);
  }
  around_->slabs = limits_;
  const auto is_coordinate = [&](Index j) { return face_.columns[first_ + j].component == j; };
  around_->is_curved =
      problem_.events.variance && count_ >= 2 && is_coordinate(0) && is_coordinate(1);
}

void IntervalIntegral::pin(const Vector& at) {
  const double n = problem_.n;
  at_ = at;
  for (Index j = 0; j < count_; ++j) {
    const Index source = sources_[first_ + j];
    face_.features.col(first_ + j).head(face_.size()) =
        whole_.features.col(source).head(face_.size()).array() - at[j];
    face_.columns[first_ + j].centre = whole_.columns[source].centre + at[j];
    face_.columns[first_ + j].spread = whole_.columns[source].spread + std::abs(at[j]);
  }
  for (std::size_t i = 0; i < limits_.size(); ++i) {
    const double sum = n * (combinations_(0, events_[i]) + limits_[i].direction.dot(at));
    around_->slabs[i].lower = limits_[i].lower - sum;
    around_->slabs[i].upper = limits_[i].upper - sum;
  }
  const Column& leading = face_.columns[first_];
  const bool is_alone = face_.width() == 2;
  if (problem_.events.is_spread && is_alone) around_->shortfall = leading.centre;
  if (!around_->is_curved) return;
  const double mean = leading.centre;
  const double variance = face_.columns[first_ + 1].centre - mean * mean;
  Slab& slab = around_->slabs[1];
  slab.direction[0] = -2 * mean;
  slab.lower = n * (problem_.events.variance->lower - variance);
  slab.upper = n * (problem_.events.variance->upper - variance);
  slab.step = 0;
}

void IntervalIntegral::rest_at(const Vector& at, const Vector& multipliers, const Vector& log_p) {
  pin(at);
  solver_->rest_at(multipliers, log_p);
}

// The log of the Gaussian's integral over the intervals, given the other sums.
double IntervalIntegral::gaussian_factor() {
  around_->look_from(solver_->frame(), solver_->multipliers(),
                     face_.width() > first_ + count_ ? solver_->mass() : Vector());
  around_->measure(solver_->covariance());
  if (around_->is_curved) around_->find_shortfall();
  return around_->log_probability(kCentred);
}

// The same, given that the other bounds hold. A blur can stand for narrow ones, but wide ones cut
// the Gaussian off on one side, and so move the sums.
double IntervalIntegral::factor_within_gates() {
  const double n = problem_.n;
  const Index size = face_.width() - first_;
  const Vector mass = solver_->mass();
  Matrix covariance = solver_->covariance();
  Neighbourhood joint(size, {}, n);
  for (Index j = 0; j < length(gates_); ++j) {
    const Index column = first_ + count_ + j;
    covariance(column - 1, column - 1) +=
        kLeastCountVariance / n * std::pow(solver_->frame().mixing()(column, column), 2);
    const double sum = n * face_.features.col(column).head(mass.size()).dot(mass);
    joint.slabs.push_back({Vector::Unit(size, count_ + j), gates_[j].lower - sum,
                           gates_[j].upper - sum, gates_[j].step});
  }
  Neighbourhood alone = joint;
  joint.slabs.insert(joint.slabs.begin(), around_->slabs.begin(), around_->slabs.end());
  for (Slab& slab : joint.slabs) slab.direction.conservativeResizeLike(Vector::Zero(size));
  joint.is_curved = around_->is_curved;
  joint.shortfall = around_->shortfall;
  for (Neighbourhood* each : {&joint, &alone}) {
    each->look_from(solver_->frame(), solver_->multipliers(), mass);
    each->measure(covariance);
  }
  alone.untilt(count_);
  return joint.log_probability(kCentred) - alone.log_probability(kCentred);
}

// Where to go next: part of the way to the centre of mass, but no more than halfway to the end of
// any component's range, or to no variance.
Vector IntervalIntegral::step_from(const Vector& at, double stride) const {
  const Vector whole = around_->centre() / problem_.n;
  double share = std::min(stride, kLongestMove * std::sqrt(problem_.n) / around_->distance());
  for (Index j = 0; j < count_; ++j) {
    const double room = (whole[j] > 0 ? ranges_[j].most : ranges_[j].least) - at[j];
    if (whole[j] != 0) share = std::min(share, std::abs(room / whole[j]) / 2);
  }
  if (!around_->is_curved) return at + share * whole;
  const double mean = face_.columns[first_].centre;
  const double variance = face_.columns[first_ + 1].centre - mean * mean;
  const double loss = 2 * mean * whole[0] - whole[1];
  if (loss > 0) share = std::min(share, variance / loss / 2);
  Vector next = at + share * whole;
  next[1] += std::pow(share * whole[0], 2);
  return next;
}

// Leaves the solver there, and returns gaussian_factor(). The integral holds from any point, so a
// move that finds no type is only shortened.
double IntervalIntegral::find_centre(Vector at, Vector tilt, const Vector& log_p, int most_moves) {
  rest_at(at, tilt, log_p);
  double factor = gaussian_factor();
  double caution = 1;
  for (int moves = 0, failures = 0; moves < most_moves && failures < kMostFailures; ++moves) {
    const double distance = around_->distance();
    const double stride = caution * (moves < kWholeMoves ? 1 : 1 - 1 / (distance * distance));
    if (!(stride * distance > kCentred)) break;
    pin(step_from(at, stride));
    solver_->start_at(tilt);
    if (solver_->solve(log_p, true) == Status::kOptimal) {
      at = at_;
      tilt = solver_->face_multipliers();
    } else {
      rest_at(at, tilt, log_p);
      caution /= 4;
      ++failures;
    }
    factor = gaussian_factor();
  }
  return factor;
}

double IntervalIntegral::log_term(const Solver& nearest, const Vector& mass, const Vector& log_p,
                                  bool is_rough) {
  Vector at(count_);
  bool is_probability = true;
  for (Index j = 0; j < count_; ++j) {
    const Index source = sources_[first_ + j];
    const Column& column = whole_.columns[source];
    const double mean = whole_.features.col(source).head(mass.size()).dot(mass);
    at[j] = std::clamp(mean, column.lower, column.upper);
    is_probability = is_probability && !column.is_equality();
  }
  if (around_->is_curved)
    is_probability &= problem_.events.variance->lower < problem_.events.variance->upper;
  const Vector tilt = combinations_ * nearest.face_multipliers();
  const double factor = find_centre(at, tilt, log_p, is_rough ? 0 : kMostMoves);
  const double for_gates = is_rough || gates_.empty() ? 0 : factor_within_gates() - factor;
  double term = factor + saddlepoint_->log_term(solver_->frame(), solver_->covariance());
  const double shortfall_cost = around_->shortfall_cost();
  if (!is_rough && largest_) {
    scores_.fit(*solver_, log_p);
    term = largest_->log_term(*solver_, scores_, term, &*around_);
  }
  term += shortfall_cost + for_gates;
  if (!is_rough) term -= problem_.n * (solver_->divergence() - nearest.divergence());
  return is_probability ? std::min(term, saddlepoint_->most()) : term;
}

}  // namespace sanov
