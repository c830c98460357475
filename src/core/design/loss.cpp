#include "loss.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sanov::design {
namespace {

// Normal posteriors whose precisions have the ratio E are about sqrt(1 - det(E)^kPower) apart.
constexpr double kPower = 0.125;
// Keeps the slope of that square root finite.
constexpr double kLeastSquaredLoss = 1e-12;

// Two values are confused if the statistic keeps less than this share of their distance, and not
// at all if it keeps kClear times as much.
constexpr double kConfusedShare = 0.1;
constexpr double kClear = 8;
// Confusion with one value in this many costs as much as half the posterior.
constexpr double kRivals = 10;
// Values that are nearer than this cannot be told apart by any statistic.
constexpr double kLeastDistance = 1e-10;

// A variance is known only to this share.
constexpr double kCovarianceRounding = 1e-13;
constexpr double kLeastVariance = 1e-100;
// Lets a parameter that repeats the others count for little.
constexpr double kScoreRidge = 0.01;

// Subtracts its own row from each column, and writes the squared length of each row.
void to_gaps(Table& whitened, Size own, double* squares) {
  std::fill_n(squares, whitened.rows(), 0.0);
  for (Size j = 0; j < whitened.columns(); ++j) {
    double* const gap = whitened.column(j);
    add_constant(whitened.rows(), gap, -gap[own]);
    fill(whitened.rows(), squares, [=](Size i) { return squares[i] + gap[i] * gap[i]; });
  }
}

}  // namespace

// How well the components predict the scores under one member. It is used again for the next, so
// as to keep its memory.
struct Loss::Regression {
  double fit(const Moments& moments, const Table& coefficients, const Table& components) {
    multiply(moments.covariance, coefficients, cross);
    multiply(components, cross, whitening);
    to_inverse_root(whitening);
    multiply(components, moments.scores, slopes);
    return explain(moments);
  }

  // From the components' covariances with the scores, in `slopes`. Returns the loss.
  double explain(const Moments& moments) {
    transpose(slopes, slope_rows);
    multiply(slope_rows, whitening, seen_rows);
    transpose(seen_rows, seen);
    multiply(whitening, seen, slopes);
    multiply(seen_rows, seen, kept);
    kept.add(1, moments.floor);
    to_inverse_root(kept);
    double root = 1;
    for (Size j = 0; j < kept.columns(); ++j) root *= kept(j, j);
    const double overlap = std::pow(root, -2 * kPower);
    const double loss = std::sqrt(std::max(1 - overlap, 0.0) + kLeastSquaredLoss);
    multiply(slopes, kept, seen);
    transpose(seen, slope_rows);
    multiply(kept, slope_rows, pulls);
    pulls.scale(kPower * overlap / loss);
    return loss;
  }

  Table cross;  // The covariance of the basis with the components.
  // The inverse root of their covariance. The inverse itself loses too much under heavy tails.
  Table whitening;
  Table slopes;  // Of the scores on the components.
  Table pulls;   // Takes the part of the scores that is left to the loss's downward gradient.
  Table slope_rows;
  Table seen;
  Table seen_rows;
  Table kept;
};

Loss::Loss(const Pool& pool, const Sizes& candidates, const Table& combinations)
    : members_(pool.members()), means_(members_.weights.size(), combinations.columns()) {
  const Size count = means_.rows();
  pool.for_each_law(candidates, combinations, [&](Size member, const Table& values) {
    const Law& law = pool.law(member);
    for (Size j = 0; j < values.columns(); ++j) {
      means_(member, j) = dot(values.rows(), law.mass.data(), values.column(j));
    }
    const Table news = innovations(law, values);
    Table root = gram(pool.scores(member));
    root.add_to_diagonal(kScoreRidge);
    to_inverse_root(root);
    Moments own{gram(news), transposed(transposed(pool.scores(member) * root) * news), gram(root)};
    own.floor.scale(kScoreRidge);
    for (Size j = 0; j < news.columns(); ++j) {
      own.covariance(j, j) += kCovarianceRounding * own.covariance(j, j) + kLeastVariance;
    }
    moments_.push_back(std::move(own));
  });
  distances_ = Table(count, count);
  Regression whole;
  Table gaps;
  for (Size member = 0; member < count; ++member) {
    whole.whitening = inverse_root(moments_[member].covariance);
    whole.slopes = moments_[member].scores;
    least_ += members_.weights[member] * whole.explain(moments_[member]);
    multiply(means_, whole.whitening, gaps);
    to_gaps(gaps, member, distances_.column(member));
    // Seen from light tails alone, a slightly heavier tail would seem far away.
    for (Size other = 0; other <= member; ++other) {
      const double distance = std::min({distances_(other, member), distances_(member, other), 1.0});
      distances_(other, member) = distances_(member, other) =
          distance > kLeastDistance ? distance : 0;
    }
  }
}

// The loss from other members with nearly the same means. Without it, a location's best statistic
// is periodic.
struct Loss::Confusion {
  double find(const Loss& loss, Size member, const Table& means, const Table& whitening) {
    static const double baseline = std::exp(-kClear);
    const Doubles& weights = loss.members_.weights;
    multiply(means, whitening, gaps);
    rates.resize(gaps.stride());
    to_gaps(gaps, member, rates.data());
    double total = 0;
    for (Size other = 0; other < weights.size(); ++other) {
      const double unit = kConfusedShare * loss.distances_(other, member);
      const double squared = std::exchange(rates[other], 0);
      if (!(squared < kClear * unit)) continue;
      const double closeness = std::exp(-squared / unit);
      total += kRivals * weights[other] * (closeness - baseline);
      rates[other] = kRivals * weights[other] * closeness / unit;
    }
    factor = total > 0 ? 2 * weights[member] / ((1 + total) * (1 + total)) : 0;
    return total / (1 + total);
  }

  // Those for the components' covariance, and for the means.
  void add_slopes(Size member, const Table& whitening, Table& spread, Table& mean_gradient) {
    if (factor == 0) return;
    transpose(whitening, square);
    multiply(gaps, square, slopes);
    weighted_gram(slopes, rates, square);
    spread.add(factor, square);
    for (Size j = 0; j < slopes.columns(); ++j) {
      double* const own = mean_gradient.column(j);
      fill(slopes.stride(), own,
           [own, rate = rates.data(), slope = slopes.column(j), by = factor](Size i) {
             return own[i] - by * rate[i] * slope[i];
           });
      own[member] += factor * dot(slopes.stride(), rates.data(), slopes.column(j));
    }
  }

  Table gaps;     // Between the whitened means.
  Doubles rates;  // Times `factor`, how fast the loss falls with half of each squared gap.
  double factor = 0;
  Table slopes;
  Table square;
};

double Loss::operator()(const Table& coefficients, Table& gradient) const {
  members_.checkpoint();
  const Table components = transposed(coefficients);
  const Table means = means_ * coefficients;
  Table mean_gradient(means.rows(), means.columns());
  gradient = Table(coefficients.rows(), coefficients.columns());
  Regression local;
  Confusion far;
  Table spread;
  Table product;
  double loss = kNegligibleLoss;
  for (Size member = 0; member < means.rows(); ++member) {
    const double weight = members_.weights[member];
    loss += weight * local.fit(moments_[member], coefficients, components);
    multiply(local.slopes, local.pulls, spread);
    spread.scale(weight);
    loss += weight * far.find(*this, member, means, local.whitening);
    far.add_slopes(member, local.whitening, spread, mean_gradient);
    multiply(local.cross, spread, product);
    gradient.add(1, product);
    multiply(moments_[member].scores, local.pulls, product);
    gradient.add(-weight, product);
  }
  gradient.add(1, transposed(transposed(mean_gradient) * means_));
  return loss;
}

Loss::Curvature Loss::curvature(const Table& coefficients) const {
  const Table components = transposed(coefficients);
  Curvature blocks;
  Regression local;
  for (Size member = 0; member < moments_.size(); ++member) {
    local.fit(moments_[member], coefficients, components);
    const Table explained = local.cross * local.whitening;
    Table& left = blocks.rows.emplace_back(explained * transposed(explained));
    left.scale(-1);
    left.add(1, moments_[member].covariance);
    blocks.columns.emplace_back(local.slopes * local.pulls).scale(members_.weights[member]);
  }
  return blocks;
}

Table Loss::spread_of_means() const {
  return gram(innovations({{}, members_.weights, {}}, means_));
}

Table Loss::spread_of_scores() const {
  Table total(means_.columns(), means_.columns());
  for (Size member = 0; member < moments_.size(); ++member) {
    const Table& scores = moments_[member].scores;
    total.add(members_.weights[member], scores * transposed(scores));
  }
  return total;
}

}  // namespace sanov::design
