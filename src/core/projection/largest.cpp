#include "largest.h"

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

// Between these values of share_of_outliers() the Gaussian term gives way to the sum of cases.
constexpr double kFewOutliers = 0.01;
constexpr double kManyOutliers = 0.1;

// The log of a share that no case needs to be counted for.
constexpr double kNegligible = -10;

// Cases much less likely than this are lost to underflow, so a lower sum would miss its largest.
constexpr double kUnderflow = -700;

// Components can be exactly dependent where the others lie. A miss by this share of their size is
// then rounding, and must not count.
constexpr double kBlur = 1e-13;

// Gaussians this wide, as a share of their spacing, add up with a ripple of 0.2%.
constexpr double kOverlap = 0.6;

}  // namespace

LargestObservation::LargestObservation(const Face& face, const Resolution& resolution,
                                       const Extremes& extremes, double n)
    : is_sorted_by_score_(extremes.by_score),
      n_(n),
      frame_(face),
      saddlepoint_(resolution, n),
      step_(face.width() - 1),
      beyond_(face.size() + 1),
      others_(face.width(), face.width()),
      mean_(face.width() - 1),
      covariance_(face.width() - 1, face.width() - 1),
      offset_(face.width() - 1),
      zero_(Vector::Zero(face.width() - 1)) {
  Indices on_face(extremes.order.size(), -1);
  for (Index i = 0; i < face.size(); ++i) on_face[face.cells[i]] = i;
  for (Index position = 0; position < length(on_face); ++position) {
    const Index cell = on_face[extremes.order[position]];
    if (cell < 0) continue;
    order_.push_back(cell);
    if (position < extremes.shared) ++shared_;
  }
}

double LargestObservation::log_term(const Solver& solver, const Scores& scores, double plain) {
  if (mean_.size() == 0 || length(order_) < 3) return plain;
  scores_ = &scores;
  const double way =
      std::min((share_of_outliers() - kFewOutliers) / (kManyOutliers - kFewOutliers), 1.0);
  if (!(way > 0)) return plain;
  if (is_sorted_by_score_) sort_cells();
  beyond_[length(order_)] = 0;
  for (Index i = length(order_) - 1; i >= 0; --i) {
    beyond_[i] = beyond_[i + 1] + scores.mass()[order_[i]];
  }
  fit_frame(solver);
  const double cases = std::clamp(sum_cases(), plain + kUnderflow, saddlepoint_.most());
  return plain + way * way * (3 - 2 * way) * (cases - plain);
}

// The share of a variance that comes from observations which alone move the sums by more than
// their standard error.
double LargestObservation::share_of_outliers() const {
  const auto squares = scores_->squares().array();
  return (scores_->mass().array() * squares * (squares.square() / (n_ * n_ + squares.square())))
      .sum();
}

// Any order would be exact if the others' sums were Gaussian, and this one brings them closest.
void LargestObservation::sort_cells() {
  const Vector& squares = scores_->squares();
  const auto is_nearer = [&](Index a, Index b) {
    return squares[a] < squares[b] || (squares[a] == squares[b] && a < b);
  };
  std::sort(order_.begin(), order_.begin() + shared_, is_nearer);
  std::sort(order_.begin() + shared_, order_.end(), is_nearer);
}

// Far cells can so dominate the solver's frame that the others' covariance is lost in its rounding.
// This one is fitted to the cells that a typical sample reaches.
void LargestObservation::fit_frame(const Solver& solver) {
  Vector reached = scores_->mass();
  for (Index i = length(order_) - 1; i > 0 && n_ * beyond_[i] < 1; --i) reached[order_[i]] = 0;
  multipliers_ = frame_.from_unmixed(solver.frame().mixing() * solver.multipliers());
  frame_.whiten(reached, multipliers_);

  const Face& face = frame_.face();
  Vector sizes = face.features.topRows(face.size()).cwiseAbs().transpose() * reached;
  for (Index j = 1; j < face.width(); ++j) sizes[j] += std::abs(face.columns[j].centre);
  blur_ =
      n_ * (kBlur * frame_.mixing().cwiseAbs().transpose() * sizes).cwiseAbs2().tail(mean_.size());
}

double LargestObservation::sum_cases() {
  const MatrixView features = frame_.features();
  const Vector& mass = scores_->mass();
  const Index cells = length(order_);
  others_.setZero();
  double total = -kInfinity;
  double peak = 0;  // The last case's log chance at its own mean. Later ones are more spread.
  for (Index position = 0; position < cells; ++position) {
    const Index cell = order_[position];
    if (mass[cell] == 0) continue;
    if (others_(0, 0) > 0 && -n_ * beyond_[position + 1] > kNegligible) {
      const Count count = count_at(position, others_(0, 0));
      if (count.log_chance + peak > total + kNegligible) {
        set_moments(cell, count);
        peak = saddlepoint_.log_term(frame_, covariance_);
        const double term = count.log_chance + peak - exponent();
        if (term > -kInfinity)
          total = std::max(total, term) + std::log1p(std::exp(-std::abs(total - term)));
      }
    }
    for (Index j = 0; position < shared_ && j < others_.cols(); ++j) {
      const double weighted = mass[cell] * features(cell, j);
      for (Index i = j; i < others_.rows(); ++i) others_(i, j) += weighted * features(cell, i);
    }
  }
  return total;
}

// `below` is the mass of the cells that are left to the others.
LargestObservation::Count LargestObservation::count_at(Index position, double below) const {
  const double mass = scores_->mass()[order_[position]];
  if (position >= shared_) {
    return {std::log(n_ * mass) + (n_ - 1) * std::log1p(-beyond_[shared_]), 1, 0};
  }
  const double share = mass / (below + mass);
  const double hit = -std::expm1(n_ * std::log1p(-share));
  const double mean = n_ * share / hit;
  return {n_ * std::log1p(-beyond_[position + 1]) + std::log(hit), mean,
          std::max(mean * (1 + (n_ - 1) * share - mean), 0.0)};
}

void LargestObservation::set_moments(Index cell, const Count& count) {
  const MatrixView features = frame_.features();
  const Index size = mean_.size();
  const auto add_square = [&](double weight) {
    for (Index j = 0; j < size; ++j) {
      for (Index i = 0; i < size; ++i) covariance_(i, j) += weight * offset_[i] * offset_[j];
    }
  };
  for (Index j = 0; j < size; ++j) mean_[j] = others_(j + 1, 0) / others_(0, 0);
  for (Index j = 0; j < size; ++j) {
    for (Index i = j; i < size; ++i) {
      covariance_(j, i) = covariance_(i, j) =
          (1 - count.mean / n_) * (others_(i + 1, j + 1) / others_(0, 0) - mean_[i] * mean_[j]);
    }
  }
  for (Index j = 0; j < size; ++j) {
    offset_[j] = features(cell, j + 1) - mean_[j];
    mean_[j] += count.mean / n_ * offset_[j];
  }
  add_square(count.variance / n_);
  covariance_.diagonal() += blur_;

  // A cell stands for a stretch of the line. Where that is long beside the spread of the others'
  // sums, the observation must be spread along it, or the cases would leave gaps.
  const Index middle = std::clamp<Index>(cell, 1, length(order_) - 2);
  // A harmonic mean of the two steps ignores a jump in either. Weighting them whole keeps it the
  // same however the components are mixed.
  const double before = scores_->distance(middle - 1, middle);
  const double after = scores_->distance(middle, middle + 1);
  const double share = before + after > 0 ? before / (before + after) : 0;
  for (Index j = 0; j < size; ++j) {
    const auto column = features.col(j + 1);
    offset_[j] = kOverlap * ((1 - share) * (column[middle] - column[middle - 1]) +
                             share * (column[middle + 1] - column[middle]));
  }
  const bool measured = step_.solve(covariance_, zero_, offset_, offset_, zero_);
  add_square(measured ? 1 / (n_ + n_ * n_ / step_.squared_length()) : 1 / n_);
}

// How far the case falls short of what is known: n times the gain of one Newton step on its dual.
double LargestObservation::exponent() {
  const Index size = mean_.size();
  point_ = multipliers_;
  if (!step_.solve(covariance_, mean_, frame_.lower().tail(size), frame_.upper().tail(size),
                   point_.tail(size))) {
    return kInfinity;
  }
  const Vector& step = step_.step();
  double gain = -frame_.support(point_);
  for (Index j = 0; j < size; ++j) {
    point_[j + 1] += step[j];
    gain -= step[j] * (mean_[j] + covariance_.col(j).dot(step) / 2);
  }
  return n_ * std::max(gain + frame_.support(point_), 0.0);
}

}  // namespace sanov
