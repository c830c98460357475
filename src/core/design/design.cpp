#include "design.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "columns.h"
#include "descent.h"

namespace sanov::design {
namespace {

// The search has a basis of this many candidates, and so many more for each component.
constexpr Size kBasis = 12;
constexpr Size kBasisPerComponent = 3;

// Each anchor costs a log density for every observation, and more than two a component add little.
constexpr Size kAnchorsPerComponent = 2;

// The share of a candidate that must be new for it to join a basis, or to become an anchor.
constexpr double kNewInBasis = 1e-7;
constexpr double kNewInAnchor = 1e-6;

// The curvature changes along the way, so each round of steps measures it afresh.
constexpr int kTrialSteps = 5;
constexpr int kSteps = 10;
constexpr int kMostRounds = 8;
constexpr double kLeastGain = 0.03;

// A start this near to the loss of the whole basis is kept. On a range, principal components follow
// the log densities into their tails, and a search would give that up for a trifle: fits then rest
// on the most extreme observation, and are slow and rough.
constexpr double kNearOnRange = 0.01;
constexpr double kNearOnPoints = kNegligibleLoss / 2;

// Coefficients would fill half of a sketch's file, so they are rounded until it costs this share.
constexpr double kRoundingCost = 1e-3;
constexpr int kFewestDigits = 2;
constexpr int kAllDigits = 17;

// Combinations of some candidates, as coefficients on the orthonormal basis of a selection.
class Search {
 public:
  Search(const Pool& pool, Selection selection)
      : selection_(std::move(selection)),
        loss_(pool, selection_.columns, selection_.basis),
        near_(pool.members().is_finite ? kNearOnPoints : kNearOnRange) {}

  // Tries the principal components of the candidates, and those of the scores.
  void start(Size size) {
    size = std::min(size, selection_.columns.size());
    found_ = leading_vectors(gram(transposed(selection_.coordinates)), size);
    if (is_near_least()) return;
    const Descent own = descend(loss_, found_, kTrialSteps);
    const Descent rival =
        descend(loss_, leading_vectors(loss_.spread_of_scores(), size), kTrialSteps);
    found_ = (rival.loss < own.loss ? rival : own).coefficients;
  }

  void start_from(const Table& coefficients) {
    found_ = orthonormal(
        coefficients.take_columns(sequence(std::min(coefficients.columns(), coefficients.rows()))));
  }

  void improve() {
    if (is_near_least()) return;
    for (int round = 0; round < kMostRounds; ++round) {
      const Descent descent = descend(loss_, found_, kSteps);
      found_ = descent.coefficients;
      if (descent.gain < kLeastGain) break;
    }
  }

  const Sizes& candidates() const { return selection_.columns; }
  const Table& basis() const { return selection_.basis; }

  // On the candidates. The components whose means vary most over the prior come first.
  Table coefficients() const {
    return basis() *
           (found_ * spectrum(transposed(found_) * loss_.spread_of_means() * found_).vectors);
  }

  double loss_of(const Table& coefficients) const {
    Table to_basis = basis();
    invert_triangle(to_basis);
    Table gradient;
    return loss_(to_basis * coefficients, gradient);
  }

 private:
  bool is_near_least() const {
    Table gradient;
    return found_.columns() == found_.rows() || loss_(found_, gradient) <= loss_.least() + near_;
  }

  Selection selection_;
  Loss loss_;
  double near_;
  Table found_;
};

// From ratios to the first anchor to ratios between neighbours.
Table on_neighbours(Table coefficients) {
  for (Size j = 0; j < coefficients.columns(); ++j) {
    double later = 0;
    for (Size i = coefficients.rows(); i-- > 0;) coefficients(i, j) = later -= coefficients(i, j);
  }
  return coefficients;
}

// The reverse, after rounding.
Table rounded_on_first(Table stored, int digits) {
  for (Size j = 0; j < stored.columns(); ++j) {
    double next = 0;
    for (Size i = stored.rows(); i-- > 0;) {
      const double value = stored(i, j);
      const double unit = std::pow(10, std::floor(std::log10(std::abs(value))) + 1 - digits);
      const double rounded = unit > 0 ? unit * std::round(value / unit) : value;
      stored(i, j) = std::exchange(next, rounded) - rounded;
    }
  }
  return stored;
}

Design finished(const Pool& pool, const Sizes& candidates, const Table& coefficients) {
  if (pool.members().is_finite) return {{}, pool.values({}, candidates) * coefficients, kAllDigits};
  return {pool.anchors(candidates), on_neighbours(coefficients), kAllDigits};
}

Design finished(const Pool& pool, const Search& search) {
  const Table exact = search.coefficients();
  Design design = finished(pool, search.candidates(), exact);
  if (pool.members().is_finite) return design;
  const double allowed = (1 + kRoundingCost) * search.loss_of(exact);
  for (design.digits = kFewestDigits; design.digits < kAllDigits; ++design.digits) {
    if (search.loss_of(rounded_on_first(design.table, design.digits)) < allowed) break;
  }
  return design;
}

Design lossless_design(const Pool& pool) {
  const Doubles norms = column_norms(pool.predicted().take_columns(pool.spanning()));
  Table coefficients(norms.size(), norms.size());
  for (Size j = 0; j < norms.size(); ++j) coefficients(j, j) = 1 / norms[j];
  return finished(pool, pool.spanning(), coefficients);
}

}  // namespace

Design best_design(const Members& members, Size size) {
  const Pool pool(members, size);
  if (pool.spanning().size() <= size) return lossless_design(pool);
  const Table& predicted = pool.predicted();
  Search wide(pool, select_columns(predicted, kBasis + kBasisPerComponent * size, kNewInBasis));
  wide.start(size);
  const Size anchors = kAnchorsPerComponent * size;
  if (members.is_finite || wide.candidates().size() <= anchors) {
    wide.improve();
    return finished(pool, wide);
  }

  const Table targets = predicted.take_columns(wide.candidates()) * wide.coefficients();
  Search narrow(pool, select_columns(predicted, anchors, kNewInAnchor, &targets));
  narrow.start_from(transposed(predicted.take_columns(narrow.candidates()) * narrow.basis()) *
                    targets);
  narrow.improve();
  return finished(pool, narrow);
}

}  // namespace sanov::design
