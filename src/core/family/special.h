// Special functions, in logs. None throws, warns or writes to a global, so threads may call them.
#ifndef SANOV_CORE_SPECIAL_H
#define SANOV_CORE_SPECIAL_H

#include <algorithm>
#include <cmath>
#include <limits>

#include "family.h"

namespace sanov {

// Infinity, for files that do without kernel/base.h and its Eigen.
constexpr double kEndless = std::numeric_limits<double>::infinity();
constexpr double kPi = 3.141592653589793;
constexpr double kLogTwo = 0.6931471805599453;
constexpr double kLogRootTwoPi = 0.9189385332046728;

// Log tails are compared with this relative slack, so that a count is its own quantile.
constexpr double kTailSlack = 1e-13;

// log(1 - exp(log_p)).
inline double log_complement(double log_p) {
  if (log_p >= 0) return -kEndless;
  return log_p > -kLogTwo ? std::log(-std::expm1(log_p)) : std::log1p(-std::exp(log_p));
}

// log(exp(larger) - exp(smaller)).
inline double log_difference(double larger, double smaller) {
  return smaller == -kEndless ? larger : larger + log_complement(smaller - larger);
}

// log(exp(a) + exp(b)).
inline double log_sum(double a, double b) {
  if (a == -kEndless || b == -kEndless) return std::max(a, b);
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

// The log tail on `side` of a point that has all the mass on side `full`.
inline double log_tail_beyond(Side full, Side side) { return side == full ? 0 : -kEndless; }

double log_gamma(double x);
double log_beta(double a, double b);

// count * log(count / mean) - excess, where excess = count - mean. The terms cancel near the mean,
// so there it is a series (Loader, "Fast and accurate computation of binomial probabilities").
inline double half_deviance(double count, double excess, double log_ratio) {
  constexpr double kSeriesRadius = 0.1;
  const double total = 2 * count - excess;
  if (!(std::abs(excess) < kSeriesRadius * total)) return count * log_ratio - excess;
  const double v = excess / total;
  const double t = v * v;
  const double last_terms = 1.0 / 11 + t * (1.0 / 13 + t * (1.0 / 15 + t / 17));
  const double series = 1.0 / 3 + t * (1.0 / 5 + t * (1.0 / 7 + t * (1.0 / 9 + t * last_terms)));
  return v * (excess + 2 * count * t * series);
}

// The log Poisson probability of `count`, which need not be whole, when that is also the mean.
// At any other mean it is less by half_deviance().
double log_poisson_peak(double count);

// The log binomial probability of `successes` and `failures`, which need not be whole. The caller
// gives q = 1 - p, since either may be too small to be found from the other.
double log_binomial(double successes, double failures, double p, double q);

// Of the standard normal.
double normal_log_lower(double z);
double normal_lower_quantile(double log_p);

// The regularised incomplete gamma and beta functions, with y = 1 - x.
double gamma_log_tail(double shape, double x, Side side);
double beta_log_tail(double a, double b, double x, double y, Side side);

// For unit scale. Nothing where a search would do better: in the far tails, or at a huge shape.
std::optional<double> gamma_quantile(double shape, double log_p, Side side);

}  // namespace sanov

#endif
