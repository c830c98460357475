#include "special.h"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/tools/fraction.hpp>

#include <cstdint>
#include <utility>

namespace sanov {
namespace {

namespace math = boost::math;
namespace policies = math::policies;

using Policy = policies::policy<
    policies::domain_error<policies::ignore_error>, policies::pole_error<policies::ignore_error>,
    policies::overflow_error<policies::ignore_error>,
    policies::rounding_error<policies::ignore_error>,
    policies::evaluation_error<policies::ignore_error>, policies::promote_double<false>>;

// Smaller probabilities are near underflow, and are taken in logs from a continued fraction.
constexpr double kLeastProbability = 1e-250;

// Boost's incomplete beta raises a rounded 1 - x to its parameters, which above this loses digits.
// It does not where one of them is below 1.
constexpr double kLargeParameter = 1e5;

// A continued fraction that needs more terms gives NaN, which no caller takes for a value.
constexpr std::uintmax_t kMostTerms = 1000000;

// From here on, Stirling's series is exact to rounding.
constexpr double kStirlingStart = 15;

// a(1) / (b(1) + a(2) / (b(2) + ...)) added to `first`, where `term` gives the pair a(m), b(m).
template <class Term>
double continued_fraction(double first, const Term& term) {
  struct Terms {
    using result_type = std::pair<double, double>;
    result_type operator()() { return m++ == 0 ? result_type(0, first) : term(m - 1); }
    double first;
    const Term& term;
    double m = 0;
  } terms{first, term};
  std::uintmax_t count = kMostTerms;
  const double value =
      math::tools::continued_fraction_b(terms, 2 * std::numeric_limits<double>::epsilon(), count);
  return count < kMostTerms ? value : std::numeric_limits<double>::quiet_NaN();
}

// Each of the next three converges quickly on its own side of the mean.
double gamma_far_lower(double a, double x) {
  return -std::log(
      continued_fraction(a - x, [=](double m) { return std::pair(m * x, a - x + m); }));
}

double gamma_far_upper(double a, double x) {
  // Every term is divided by x, which may be near overflow.
  return -std::log(x) - std::log(continued_fraction((x - a + 1) / x, [=](double m) {
    return std::pair(m / x * ((a - m) / x), (x - a + 1 + 2 * m) / x);
  }));
}

// DiDonato and Morris's fraction, which never forms 1 - x.
double beta_far_lower(double a, double b, double x, double y) {
  const double shortfall = a * y - b * x + 1;
  const double fraction = continued_fraction(a / (a + 1) * shortfall, [=](double m) {
    const double width = a + 2 * m - 1;
    const double shared = m * ((b - m) * x) / width;
    return std::pair((a + m - 1) / width * ((a + b + m - 1) * x) * m * ((b - m) * x / width),
                     m + shared + (a + m) / (width + 2) * (shortfall + m * (1 + y)));
  });
  return log_binomial(a, b, x, y) + std::log(a / (a + b) * b) - std::log(fraction);
}

double half_deviance_at(double count, double mean, double excess) {
  if (count == 0) return mean;
  const double ratio = count / mean;
  const bool is_safe = ratio > std::numeric_limits<double>::min() && ratio < kEndless;
  return half_deviance(count, excess, is_safe ? std::log(ratio) : std::log(count) - std::log(mean));
}

}  // namespace

double log_gamma(double x) { return math::lgamma(x, Policy()); }

double log_poisson_peak(double count) {
  if (count == 0) return 0;
  if (count < kStirlingStart) return count * (std::log(count) - 1) - log_gamma(count + 1);
  const double t = 1 / (count * count);
  const double series = 1.0 / 12 - t * (1.0 / 360 - t * (1.0 / 1260 - t * (1.0 / 1680 - t / 1188)));
  return -series / count - std::log(count) / 2 - kLogRootTwoPi;
}

double log_binomial(double successes, double failures, double p, double q) {
  const double trials = successes + failures;
  if ((p == 0 && successes > 0) || (q == 0 && failures > 0)) return -kEndless;
  const double excess = successes * q - failures * p;
  return log_poisson_peak(successes) + log_poisson_peak(failures) - log_poisson_peak(trials) -
         half_deviance_at(successes, trials * p, excess) -
         half_deviance_at(failures, trials * q, -excess);
}

double log_beta(double a, double b) {
  return log_poisson_peak(a + b) - log_poisson_peak(a) - log_poisson_peak(b) -
         std::log(a / (a + b) * b) - a * std::log1p(b / a) - b * std::log1p(a / b);
}

double normal_log_lower(double z) {
  constexpr double kRootHalf = 0.7071067811865476;
  const double tail = std::erfc(std::abs(z) * kRootHalf) / 2;
  if (z > 0) return std::log1p(-tail);
  if (tail > kLeastProbability) return std::log(tail);
  return gamma_log_tail(0.5, z * z / 2, Side::kUpper) - kLogTwo;
}

double normal_lower_quantile(double log_p) {
  constexpr double kRootTwo = 1.4142135623730951;
  constexpr int kNewtonSteps = 5;
  const double p = std::exp(log_p);
  if (p > kLeastProbability) return -kRootTwo * math::erfc_inv(2 * p, Policy());
  double z = -kRootTwo * std::sqrt(-log_p);
  // This far out, the slope of the log tail is -(z + 1 / z) to five digits.
  for (int step = 0; step < kNewtonSteps && std::isfinite(z * z); ++step) {
    z += (normal_log_lower(z) - log_p) / (z + 1 / z);
  }
  return z;
}

double gamma_log_tail(double shape, double x, Side side) {
  if (x <= 0) return log_tail_beyond(Side::kUpper, side);
  if (x == kEndless) return log_tail_beyond(Side::kLower, side);
  if (std::isnan(x + shape)) return x + shape;
  const auto tail = [=](Side of) {
    return of == Side::kLower ? math::gamma_p(shape, x, Policy())
                              : math::gamma_q(shape, x, Policy());
  };
  // The tail away from the mean is the smaller, or else not much the larger, unless the shape is
  // tiny.
  Side outer = x < shape ? Side::kLower : Side::kUpper;
  double p = tail(outer);
  if (p > 0.9) p = tail(outer = opposite(outer));
  if (p > kLeastProbability || (outer == Side::kUpper && x < shape + 1)) {
    return side == outer ? std::log(p) : std::log1p(-p);
  }
  const double log_p =
      log_poisson_peak(shape) - half_deviance_at(shape, x, shape - x) + std::log(shape) +
      (outer == Side::kLower ? gamma_far_lower(shape, x) : gamma_far_upper(shape, x));
  return side == outer ? log_p : log_complement(log_p);
}

std::optional<double> gamma_quantile(double shape, double log_p, Side side) {
  if (log_p > -kLogTwo) return gamma_quantile(shape, log_complement(log_p), opposite(side));
  const double p = std::exp(log_p);
  if (!(p > kLeastProbability && shape < kLargeParameter)) return {};
  const double x = side == Side::kLower ? math::gamma_p_inv(shape, p, Policy())
                                        : math::gamma_q_inv(shape, p, Policy());
  if (!(x > kLeastProbability && x < kEndless)) return {};
  return x;
}

double beta_log_tail(double a, double b, double x, double y, Side side) {
  if (x <= 0) return log_tail_beyond(Side::kUpper, side);
  if (y <= 0) return log_tail_beyond(Side::kLower, side);
  if (std::isnan(a + b + x)) return a + b + x;
  if (x * (b + 1) > y * (a + 1)) return beta_log_tail(b, a, y, x, opposite(side));
  if (std::max(a, b) < kLargeParameter || std::min(a, b) < 1) {
    // Boost forms 1 - x itself, so it is given the smaller.
    const auto tail = [=](Side of) {
      const bool is_mirrored = y < x;
      const auto [first, second] = is_mirrored ? std::pair(b, a) : std::pair(a, b);
      return (of == Side::kLower) != is_mirrored
                 ? math::ibeta(first, second, std::min(x, y), Policy())
                 : math::ibetac(first, second, std::min(x, y), Policy());
    };
    Side smaller = Side::kLower;
    double p = tail(smaller);
    if (p > 0.9) p = tail(smaller = Side::kUpper);
    if (p > kLeastProbability || smaller == Side::kUpper) {
      return side == smaller ? std::log(p) : std::log1p(-p);
    }
  }
  const double log_p = std::min(beta_far_lower(a, b, x, y), 0.0);
  return side == Side::kLower ? log_p : log_complement(log_p);
}

}  // namespace sanov
