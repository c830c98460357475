#include "largest.h"

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

// Between these values of share_of_outliers() the Gaussian term gives way to the sum of cases.
constexpr double kFewOutliers = 0.01;
constexpr double kManyOutliers = 0.1;

// The log of a share that no case needs to be counted for.
constexpr double kLogNegligible = -10;

// Cases much less likely than this are lost to underflow, so a lower sum would miss its largest.
constexpr double kUnderflow = -700;

// Components can be exactly dependent where the others lie. A miss by this share of their size is
// then rounding, and must not count.
constexpr double kBlur = 1e-13;

// Added to each variance, as a share of the second moment, against cancellation.
constexpr double kRidge = 1e-14;

// Gaussians this wide, as a share of their spacing, add up with a ripple of 0.2%.
constexpr double kOverlap = 0.6;

}  // namespace

LargestObservation::LargestObservation(const Face& face, const Resolution& resolution,
                                       const Extremes& extremes, double n)
    : is_sorted_by_score_(extremes.by_score),
      is_density_(length(resolution.columns) == face.width() - 1 && resolution.root.isZero(0)),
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
  for (Index j = 1; j < face.width(); ++j) {
    if (face.columns[j].component < extremes.first_share) sorted_columns_ = j;
  }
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
  scores.write_steps(steps_);
  fit_frame(solver);
  const double cases = std::clamp(sum_cases(plain), plain + kUnderflow, saddlepoint_.most());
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
  const bool has_shares = sorted_columns_ < mean_.size();
  const Vector partial = has_shares ? scores_->squares_in(sorted_columns_) : Vector();
  const Vector& squares = has_shares ? partial : scores_->squares();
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

// The chance that no observation lies at each position of the order or beyond, from `first` on.
void LargestObservation::find_chances(Index first) {
  const Index size = beyond_.size() - first;
  none_beyond_.resize(beyond_.size());
  auto chances = none_beyond_.tail(size).array();
  chances = beyond_.tail(size).array() / (1 - beyond_.tail(size).array()).max(1e-300);
  kernel().log1p(chances.data(), size, -n_);
  kernel().exp(chances.data(), size, 0);
}

// The cases' chances are kept as a factor and an exponent, which saves taking their logs.
double LargestObservation::sum_cases(double plain) {
  const MatrixView features = frame_.features();
  const Vector& mass = scores_->mass();
  const Index cells = length(order_);
  Index first = 0;
  while (n_ * beyond_[first + 1] > -kLogNegligible) ++first;
  find_chances(std::min(first, shared_));
  const double unit = is_density_ ? log_density_unit() : plain;
  others_.setZero();
  double sum = 0;
  double least = kInfinity;  // Of the exponents so far; `sum` is relative to it.
  double negligible = 0;
  double peak = 0;  // The last case's chance at its own mean. Later ones are more spread.
  for (Index position = 0; position < cells; ++position) {
    const Index cell = order_[position];
    if (mass[cell] == 0) continue;
    if (position >= first && others_(0, 0) > 0 && n_ * mass[cell] * peak >= negligible) {
      const Count count = count_at(position, others_(0, 0));
      set_moments(cell, count);
      const Case one = is_density_ ? density_case() : general_case(unit);
      peak = one.peak;
      if (one.exponent < least) {
        sum = sum * std::exp(one.exponent - least) + count.chance * peak;
        least = one.exponent;
        negligible = sum * std::exp(kLogNegligible - least);
      } else if (one.exponent < kInfinity) {
        sum += count.chance * peak * std::exp(least - one.exponent);
      }
    }
    for (Index j = 0; position < shared_ && j < others_.cols(); ++j) {
      const double weighted = mass[cell] * features(cell, j);
      for (Index i = j; i < others_.rows(); ++i) others_(i, j) += weighted * features(cell, i);
    }
  }
  // With no cell left to the others there are no cases, and the sums are as Gaussian as they get.
  return peak > 0 ? unit + std::log(sum) - least : plain;
}

// `below` is the mass of the cells that are left to the others.
LargestObservation::Count LargestObservation::count_at(Index position, double below) const {
  const double mass = scores_->mass()[order_[position]];
  if (position >= shared_) return {n_ * mass * none_beyond_[shared_] / below, 1, 0};
  const double share = mass / (below + mass);
  const double hit = n_ * share < 1e-5 ? n_ * share * (1 - (n_ - 1) * share / 2)
                                       : 1 - none_beyond_[position] / none_beyond_[position + 1];
  const double mean = n_ * share / hit;
  return {none_beyond_[position + 1] * hit, mean,
          std::max(mean * (1 + (n_ - 1) * share - mean), 0.0)};
}

void LargestObservation::add_square(double weight) {
  for (Index j = 0; j < offset_.size(); ++j) {
    for (Index i = 0; i < offset_.size(); ++i)
      covariance_(i, j) += weight * offset_[i] * offset_[j];
  }
}

// Leaves in offset_ the stretch of the line that the cell stands for.
void LargestObservation::set_moments(Index cell, const Count& count) {
  const MatrixView features = frame_.features();
  const Index size = mean_.size();
  const double scale = 1 / others_(0, 0);
  const double share = count.mean / n_;
  for (Index j = 0; j < size; ++j) mean_[j] = others_(j + 1, 0) * scale;
  for (Index j = 0; j < size; ++j) {
    for (Index i = j; i < size; ++i) {
      covariance_(j, i) = covariance_(i, j) =
          (1 - share) * (others_(i + 1, j + 1) * scale - mean_[i] * mean_[j]);
    }
    covariance_(j, j) += blur_[j];
  }
  for (Index j = 0; j < size; ++j) {
    offset_[j] = features(cell, j + 1) - mean_[j];
    mean_[j] += share * offset_[j];
  }
  add_square(count.variance / n_);
  // A harmonic mean of the steps to the two neighbours ignores a jump in either. Weighting them
  // whole keeps it the same however the components are mixed.
  const Index middle = std::clamp<Index>(cell, 1, length(order_) - 2);
  const double before = steps_[middle - 1];
  const double after = steps_[middle];
  const double way = before + after > 0 ? before / (before + after) : 0;
  for (Index j = 0; j < size; ++j) {
    const double* column = features.col(j + 1).data() + middle;
    offset_[j] = kOverlap * ((1 - way) * (column[0] - column[-1]) + way * (column[1] - column[0]));
  }
}

// Where a cell's stretch is long beside the spread of the others' sums, the observation must be
// spread along it, or the cases would leave gaps. This is the weight of its square.
double LargestObservation::spreading(double squared_length) const {
  return 1 / (n_ + n_ * n_ / squared_length);
}

double LargestObservation::log_density_unit() const {
  const auto size = static_cast<double>(mean_.size());
  return frame_.mixing().diagonal().array().log().sum() - size * std::log(kTwoPi * n_) / 2;
}

// Exact sums with no cell need only one factor of the covariance, by Sherman and Morrison.
LargestObservation::Case LargestObservation::density_case() {
  const Index size = mean_.size();
  double determinant = 1;
  double miss = 0;
  double stretch = 0;
  double overlap = 0;
  for (Index j = 0; j < size; ++j) {
    const double pivot = std::max(covariance_(j, j), 0.0) + kRidge * others_(j + 1, j + 1) + 1e-200;
    const double inverse = 1 / pivot;
    determinant *= pivot;
    miss += mean_[j] * mean_[j] * inverse;
    stretch += offset_[j] * offset_[j] * inverse;
    overlap += mean_[j] * offset_[j] * inverse;
    for (Index i = j + 1; i < size; ++i) {
      const double factor = covariance_(i, j) * inverse;
      mean_[i] -= factor * mean_[j];
      offset_[i] -= factor * offset_[j];
      for (Index k = i; k < size; ++k) covariance_(k, i) -= factor * covariance_(k, j);
    }
  }
  const double weight = spreading(stretch);
  const double growth = 1 + weight * stretch;
  return {1 / std::sqrt(std::max(determinant * growth, 1e-300)),
          n_ * std::max(miss - weight * overlap * overlap / growth, 0.0) / 2};
}

// The exponent is n times the gain of one Newton step on the case's dual.
LargestObservation::Case LargestObservation::general_case(double unit) {
  const Index size = mean_.size();
  const bool measured = step_.solve(covariance_, zero_, offset_, offset_, zero_);
  add_square(spreading(measured ? step_.squared_length() : kInfinity));
  const double peak = std::exp(std::min(saddlepoint_.log_term(frame_, covariance_) - unit, 600.0));
  point_ = multipliers_;
  if (!step_.solve(covariance_, mean_, frame_.lower().tail(size), frame_.upper().tail(size),
                   point_.tail(size))) {
    return {peak, kInfinity};
  }
  const Vector& step = step_.step();
  double gain = -frame_.support(point_);
  for (Index j = 0; j < size; ++j) {
    point_[j + 1] += step[j];
    gain -= step[j] * (mean_[j] + covariance_.col(j).dot(step) / 2);
  }
  return {peak, n_ * std::max(gain + frame_.support(point_), 0.0)};
}

}  // namespace sanov
