#include "largest.h"

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

// Between these values of share_of_outliers() the Gaussian term gives way to the sum of cases.
constexpr double kFewOutliers = 0.01;
constexpr double kManyOutliers = 0.1;

// A case with this share of the sum need not be counted, and one with this chance surely must.
constexpr double kNegligible = 1e-6;
constexpr double kLikely = 1e-3;
constexpr double kNegligibleInBox = 1e-4;  // Each costs several times as much there.

// For the probability of intervals in a case that is certain. Rarer ones need less care.
constexpr double kBoxTolerance = 0.05;

// And the least variance there, where the typical one is 1. A Gaussian with less loses its digits.
constexpr double kBoxRidge = 1e-6;

// A mass below this may have underflowed, and is taken from its log.
constexpr double kTinyMass = 1e-200;

// Components can be exactly dependent where the others lie. A miss by this share of their size is
// then rounding, and must not count.
constexpr double kBlur = 1e-13;

// Log masses may differ by this much from cell to cell by the weights of the nodes alone.
constexpr double kGentleChange = 3;

}  // namespace

LargestObservation::LargestObservation(const Face& face, const Resolution& resolution,
                                       const Extremes& extremes, double n)
    : lone_(face.size()),
      is_ranked_(face.size()),
      is_density_(face.equalities() == face.width() && resolution.root.isZero(0)),
      n_(n),
      frame_(face),
      saddlepoint_(resolution, n),
      step_(face.width() - 1),
      case_(face.width() - 1, n),
      zero_(Vector::Zero(face.width() - 1)) {
  for (Index j = 1; j < face.width(); ++j) {
    if (face.columns[j].component < extremes.first_share) ranked_columns_ = j;
  }
  for (Index i = 0; i < face.size(); ++i) {
    const Indices& known = extremes.known;
    is_ranked_[i] = std::binary_search(known.begin(), known.end(), face.cells[i]) ? 0 : 1;
    lone_[i] = is_ranked_[i] * extremes.lone[face.cells[i]];
  }
}

double LargestObservation::log_term(const Solver& solver, const Scores& scores, double plain,
                                    Neighbourhood* around) {
  errors_.resize(0);
  if (case_.mean.size() == 0 || lone_.size() < 3) return plain;
  scores_ = &scores;
  around_ = around;
  const double way =
      std::min((scores.share_of_outliers(n_) - kFewOutliers) / (kManyOutliers - kFewOutliers), 1.0);
  if (!(way > 0)) return plain;
  // Any ranking would be exact if the others' sums were Gaussian, and this brings them closest.
  Vector squares =
      ranked_columns_ < case_.mean.size() ? scores.squares_in(ranked_columns_) : scores.squares();
  squares.array() *= is_ranked_.array();
  ranking_.classify(scores.mass(), squares, lone_, n_);
  scores.write_steps(steps_);
  fit_frame(solver);
  ranking_.add_up(frame_.features(), scores.mass());
  if (around != nullptr) around->look_from(frame_, multipliers_, scores.mass());
  double cases = sum_cases(plain);
  if (around == nullptr) cases = std::min(cases, saddlepoint_.most());
  const double weight = way * way * (3 - 2 * way);
  errors_ *= weight;
  return plain + weight * (cases - plain);
}

// Far cells can so dominate the solver's frame that the others' covariance is lost in its rounding.
// This one is fitted to the cells that a typical sample reaches.
void LargestObservation::fit_frame(const Solver& solver) {
  Vector reached = scores_->mass();
  for (Index cell = 0; cell < reached.size(); ++cell) {
    if (!ranking_.is_reached(cell)) reached[cell] = 0;
  }
  multipliers_ = frame_.from_unmixed(solver.face_multipliers());
  frame_.whiten(reached, multipliers_);

  const Face& face = frame_.face();
  Vector sizes = face.features.topRows(face.size()).cwiseAbs().transpose() * reached;
  for (Index j = 1; j < face.width(); ++j) sizes[j] += std::abs(face.columns[j].centre);
  blur_ =
      n_ *
      (kBlur * frame_.mixing().cwiseAbs().transpose() * sizes).cwiseAbs2().tail(case_.mean.size());
}

// The cases' chances are kept as a factor and an exponent, which saves taking their logs. The
// likely cases go first, and may show others to be negligible.
double LargestObservation::sum_cases(double plain) {
  const Vector& mass = scores_->mass();
  const double unit = is_density_ ? log_density_unit() : plain;
  errors_.setZero(mass.size());
  double sum = 0;
  double least = kInfinity;  // Of the exponents so far; `sum` and `errors_` are relative to it.
  double peak = 0;           // The highest so far.
  double most_factor = -kInfinity;
  const auto add = [&](Index cell, double rate) {
    const bool is_tiny = mass[cell] < kTinyMass;
    set_moments(cell);
    const double log_factor = around_ != nullptr ? move_into_intervals(rate * mass[cell]) : 0;
    const ExtremeCase::Chance one = is_density_ ? case_.density() : general_case(unit);
    const double exponent = one.exponent - log_factor + cost_of_moving(cell, one.shift) -
                            (is_tiny ? scores_->log_mass(cell) : 0);
    if (!(exponent < kInfinity)) return;
    peak = std::max(peak, one.peak);
    most_factor = std::max(most_factor, log_factor);
    if (exponent < least) {
      const double factor = std::exp(exponent - least);
      sum *= factor;
      errors_ *= factor;
      least = exponent;
    }
    const double chance = rate * (is_tiny ? 1 : mass[cell]) * one.peak * std::exp(least - exponent);
    const double coarseness = std::min(one.stretch / n_, 1.0);
    sum += chance;
    errors_[cell] = chance * std::min(coarseness * coarseness * (1 + one.exponent), 1.0);
  };
  const double share = around_ != nullptr ? kNegligibleInBox : kNegligible;
  for (const bool is_likely : {true, false}) {
    const double negligible =
        is_likely || sum == 0 ? 0 : share * sum * std::exp(-least - most_factor) / peak;
    for (Index cell = 0; cell < mass.size(); ++cell) {
      const double rate = ranking_.rate(cell);
      const double chance = rate * mass[cell];
      if (rate > 0 && (chance > kLikely) == is_likely && chance >= negligible) add(cell, rate);
    }
  }
  // With no cell left to the others there are no cases, and the sums are as Gaussian as they get.
  if (!(sum > 0)) return plain;
  errors_ /= sum;
  return unit + std::log(sum) - least;
}

void LargestObservation::add_square(double weight) {
  for (Index j = 0; j < case_.offset.size(); ++j) {
    for (Index i = 0; i < case_.offset.size(); ++i)
      case_.covariance(i, j) += weight * case_.offset[i] * case_.offset[j];
  }
}

// A harmonic mean of the steps to the two neighbours ignores a jump in either. Weighting them
// whole keeps it the same however the components are mixed.
void LargestObservation::set_moments(Index cell) {
  const Index middle = std::clamp<Index>(cell, 1, lone_.size() - 2);
  const double before = steps_[middle - 1];
  const double after = steps_[middle];
  case_.set(ranking_, frame_.features(), cell, middle,
            before + after > 0 ? before / (before + after) : 0);
  for (Index j = 0; j < blur_.size(); ++j) case_.covariance(j, j) += blur_[j];
}

// Where the mass changes steeply, an observation that is spread beyond its cell must not take that
// cell's mass along. The cell nearest to where it must lie then counts most, and is refined.
double LargestObservation::cost_of_moving(Index cell, double shift) const {
  const double cells_beyond = ExtremeCase::kOverlap * std::abs(shift) - 0.5;
  if (!(cells_beyond > 0)) return 0;
  const Index middle = std::clamp<Index>(cell, 1, lone_.size() - 2);
  const double own = scores_->log_mass(middle);
  const double change = std::max(std::abs(scores_->log_mass(middle - 1) - own),
                                 std::abs(scores_->log_mass(middle + 1) - own));
  return cells_beyond * std::max(change - kGentleChange, 0.0);
}

// Makes the case that of exact sums at its centre of mass in the intervals, and returns the log of
// the rest of their probability. Only case_.density() has the density of those sums in it.
double LargestObservation::move_into_intervals(double chance) {
  case_.covariance.diagonal().array() += kBoxRidge;
  const double stretch = around_->measure(case_.mean, case_.covariance, case_.offset);
  const double log_factor =
      around_->log_factor(case_.spreading(stretch), kBoxTolerance / std::sqrt(chance));
  around_->subtract_centre(case_.mean);
  return log_factor + (is_density_ ? 0 : around_->log_peak());
}

double LargestObservation::log_density_unit() const {
  const auto size = static_cast<double>(case_.mean.size());
  return frame_.mixing().diagonal().array().log().sum() - size * std::log(kTwoPi * n_) / 2;
}

// The exponent is n times the gain of one Newton step on the case's dual.
ExtremeCase::Chance LargestObservation::general_case(double unit) {
  const Index size = case_.mean.size();
  const bool measured = step_.solve(case_.covariance, zero_, case_.offset, case_.offset, zero_);
  const double stretch = measured ? step_.squared_length() : kInfinity;
  add_square(case_.spreading(stretch));
  const double peak =
      std::exp(std::min(saddlepoint_.log_term(frame_, case_.covariance) - unit, 600.0));
  point_ = multipliers_;
  if (!step_.solve(case_.covariance, case_.mean, frame_.lower().tail(size),
                   frame_.upper().tail(size), point_.tail(size))) {
    return {peak, kInfinity, stretch, 0};
  }
  const Vector& step = step_.step();
  double gain = -frame_.support(point_);
  for (Index j = 0; j < size; ++j) {
    point_[j + 1] += step[j];
    gain -= step[j] * (case_.mean[j] + case_.covariance.col(j).dot(step) / 2);
  }
  return {peak, n_ * std::max(gain + frame_.support(point_), 0.0), stretch,
          n_ * case_.spreading(stretch) * case_.offset.dot(step)};
}

}  // namespace sanov
