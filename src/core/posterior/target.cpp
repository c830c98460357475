#include "target.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "shared_prior.h"

namespace sanov {
namespace {

constexpr Index kMostOutcomes = Index{1} << 18;
constexpr Index kMostStretches = 8;
constexpr Index kPointsInStretch = 16;
constexpr Index kMostTermsForStarts = 4;
constexpr Index kMostStarts = 256;

// A start outside the ranges is moved this far inside them.
constexpr double kInsideEdge = 1e-3;

// A step goes on from the last if they differ by less than this share of its length.
constexpr double kStraight = 0.5;

// A solver may extrapolate along a straight run of points, from its second point on.
void find_turns(const Points& points, const Indices& batch, Mask& turns) {
  const Index size = length(batch);
  const auto is_straight_at = [&](Index i) {
    if (i < 1 || i + 1 >= size) return false;
    if (points.row[batch[i - 1]] != points.row[batch[i + 1]]) return false;
    const auto step = points.u.col(batch[i]) - points.u.col(batch[i - 1]);
    const auto next = points.u.col(batch[i + 1]) - points.u.col(batch[i]);
    return (next - step).squaredNorm() < kStraight * kStraight * step.squaredNorm();
  };
  turns.assign(size, 1);
  for (Index i = 1; i < size; ++i) {
    turns[i] = is_straight_at(turns[i - 1] != 0 ? i : i - 1) ? 0 : 1;
  }
}

}  // namespace

Target::Target(const Terms& terms, const ParameterMap& map, const Prior& prior, int level,
               const Resources& resources)
    : terms_(terms),
      map_(map),
      prior_(prior),
      level_(level),
      resources_(resources),
      least_(terms.size(), kInfinity),
      batch_size_(1 + kMostOutcomes / (length(terms) + 1)),
      evaluators_(terms.size() * kMostStretches) {
  for (const TermPointer& term : terms) {
    const TermTraits& traits = term->traits();
    sizes_.push_back(traits.n);
    cost_ += traits.cost;
    if (traits.batch > 0) batch_size_ = std::min(batch_size_, traits.batch);
    can_use_threads_ = can_use_threads_ && (traits.is_thread_safe || traits.batch > 0);
  }
}

Modes Target::modes() const {
  Modes most = prior_.log_density ? Modes::kAny : Modes::kOne;
  for (const TermPointer& term : terms_) most = std::max(most, term->traits().modes);
  return most;
}

// Those of the largest samples, in each row of the grid.
Points Target::starts() const {
  std::vector<const TermTraits*> ranked;
  for (const TermPointer& term : terms_) {
    if (!term->traits().starts.empty()) ranked.push_back(&term->traits());
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const TermTraits* a, const TermTraits* b) { return a->n > b->n; });
  ranked.resize(std::min(length(ranked), kMostTermsForStarts));
  std::vector<double> places;
  Points points;
  for (const TermTraits* traits : ranked) {
    for (const std::vector<double>& theta : traits->starts) {
      const auto is_finite = [](double value) { return std::isfinite(value); };
      if (length(theta) != map_.rows.rows() ||
          !std::all_of(theta.begin(), theta.end(), is_finite) ||
          (!points.row.empty() && length(points.row) + rows() > kMostStarts)) {
        continue;
      }
      for (Index row = 0; row < rows(); ++row) {
        points.row.push_back(row);
        for (const ParameterRange& range : map_.ranges) {
          const double u = range.position(theta[range.parameter]);
          if (range.is_open()) {
            places.push_back(range.remoteness(u) < 1 ? u : 0.5);
          } else {
            places.push_back(u > 0 && u < 1 ? u : std::abs(u - kInsideEdge));
          }
        }
      }
    }
  }
  points.u = MatrixView(places.data(), dimension(), length(points.row));
  return points;
}

Vector Target::log_priors(const Points& points) const {
  const Index size = length(points.row);
  Vector result = Vector::Zero(size);
  Matrix thetas(map_.rows.rows(), prior_.log_density || prior_.shared ? size : 0);
  for (Index j = 0; j < size; ++j) {
    const double* u = points.u.data() + j * dimension();
    if (prior_.log_weights.size() > 0) result[j] = prior_.log_weights[points.row[j]];
    for (Index axis = 0; prior_.uses_ranges && axis < dimension(); ++axis) {
      result[j] += map_.ranges[axis].log_prior(u[axis]);
    }
    if (thetas.size() > 0) map_.write_theta(u, points.row[j], thetas.col(j).data());
    if (prior_.shared && result[j] > -kInfinity)
      result[j] += shared_log_prior(*prior_.shared, map_, thetas.col(j).data());
  }
  if (prior_.log_density) result += prior_.log_density(thetas, points.row);
  return result;
}

std::vector<Value> Target::operator()(const Points& points, double floor) {
  const Index size = length(points.row);
  std::vector<Value> values(size);
  const Vector log_prior = log_priors(points);
  Indices batch;
  batch.reserve(std::min(size, batch_size_));
  for (Index j = 0; j < size; ++j) {
    values[j].log_prior = log_prior[j];
    if (values[j].log_prior > -kInfinity) batch.push_back(j);
    if (length(batch) == batch_size_ || (j + 1 == size && !batch.empty())) {
      evaluate_batch(points, std::exchange(batch, {}), floor, values);
    }
  }
  return values;
}

void Target::evaluate_batch(const Points& points, Indices batch, double floor,
                            std::vector<Value>& values) {
  const Index size = length(batch);
  thetas_.resize(map_.rows.rows(), size);
  for (Index j = 0; j < size; ++j) {
    const double* u = points.u.data() + batch[j] * dimension();
    map_.write_theta(u, points.row[batch[j]], thetas_.data() + j * thetas_.rows());
  }
  for (const TermPointer& term : terms_) term->preload(thetas_);
  find_turns(points, batch, turns_);
  outcomes_.resize(terms_.size() * size);
  Indices columns(size);
  std::iota(columns.begin(), columns.end(), 0);

  if (std::isinf(floor)) {
    run(columns, floor > 0 ? Effort::kSurvey : Effort::kFull, false);
  } else {
    run(columns, Effort::kScreening, false);
    columns.clear();
    for (Index j = 0; j < size; ++j) {
      const Total sum = total(j);
      const double bound = values[batch[j]].log_prior + sum.log_likelihood() + sum.headroom;
      if (sum.doubtful && is_solved(sum.status) && !(bound < floor)) columns.push_back(j);
    }
    run(columns, Effort::kFull, true);
  }

  const double n = std::accumulate(sizes_.begin(), sizes_.end(), 0.0);
  for (Index j = 0; j < size; ++j) {
    const Total sum = total(j);
    Value& value = values[batch[j]];
    value.status = sum.status;
    value.log_likelihood = sum.log_likelihood();
    value.divergence = n > 0 ? sum.distance / n : 0;
    value.error = sum.error;
    if (sum.status == Status::kUnverified) {
      unverified_.emplace_back(points.u.col(batch[j]), points.row[batch[j]]);
    }
    for (Index i = 0; i < length(terms_); ++i) {
      const Outcome& outcome = outcomes_[i * size + j];
      const bool is_final = floor < kInfinity || !outcome.doubtful;
      if (is_final && is_solved(outcome.status))
        least_[i] = std::min(least_[i], outcome.divergence);
    }
  }
}

void Target::run(const Indices& columns, Effort effort, bool only_doubtful) {
  const Index size = length(columns);
  const Index count = length(terms_);
  if (size == 0 || count == 0) return;
  // The stretches must not depend on the threads, or the warm starts would.
  const bool is_long = can_use_threads_ && size * cost_ >= kCellsWorthAThread;
  const Index stretches =
      is_long && size > 1 && count < kMostStretches
          ? 2 * std::clamp<Index>(size / (2 * kPointsInStretch), 1, kMostStretches / 2)
          : 1;
  const int threads = is_long ? resources_.threads : 1;
  parallel_for(count * stretches, threads, resources_.monitor, [&](Index task) {
    const Index term = task / stretches;
    const Index stretch = task % stretches;
    std::unique_ptr<Evaluator>& evaluate = evaluators_[term * kMostStretches + stretch];
    if (!evaluate) evaluate = terms_[term]->evaluator(level_);
    const bool is_slow = terms_[term]->traits().cost * size >= kCellsWorthAThread;
    Index last = -2;
    for (Index i = size * stretch / stretches; i < size * (stretch + 1) / stretches; ++i) {
      const Index j = columns[i];
      Outcome& outcome = outcomes_[term * thetas_.cols() + j];
      if (only_doubtful && !outcome.doubtful) continue;
      const bool turning = turns_[j] != 0 || j != last + 1;
      outcome = (*evaluate)(thetas_.data() + j * thetas_.rows(), effort, turning);
      last = j;
      if (is_slow) resources_.monitor.checkpoint();
    }
  });
  if (resources_.counts_values) resources_.monitor.advance(size);
}

bool Target::has_failed_near(const std::vector<double>& u, Index row, const Vector& reach) const {
  const VectorView centre(u.data(), length(u));
  return std::any_of(unverified_.begin(), unverified_.end(), [&](const auto& failure) {
    return failure.second == row && ((failure.first - centre).array().abs() <= reach.array()).all();
  });
}

Total Target::total(Index column) const {
  Total sum;
  for (Index i = 0; i < length(terms_); ++i) {
    sum.add(outcomes_[i * thetas_.cols() + column], sizes_[i]);
  }
  return sum;
}

}  // namespace sanov
