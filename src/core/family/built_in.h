// What the files of the built-in families share.
#ifndef SANOV_CORE_BUILT_IN_H
#define SANOV_CORE_BUILT_IN_H

#include <array>
#include <utility>

#include "family.h"
#include "loops.h"
#include "registry.h"
#include "special.h"

namespace sanov {

bool has_name(const ParameterNames& names, const char* name);

// A normal score, and the tail that it cuts off.
struct Score {
  double z;
  double log_p;
  Side side;
};

Score as_score(double z);

// Landmarks are near the quantiles at these. The outer ones leave 1e-12 beyond them.
const std::vector<Score>& landmark_scores();

class BuiltIn : public Family {
 public:
  explicit BuiltIn(Traits traits) : traits_(std::move(traits)) {}

  const Traits& traits() const final { return traits_; }
  std::vector<double> landmarks(const double* theta) const override;

 protected:
  Traits& own_traits() { return traits_; }

  // Roughly the quantile. A family whose quantile() is a search must override it.
  virtual double landmark(const Score& score, const double* theta) const {
    return quantile(score.log_p, theta, score.side);
  }

 private:
  Traits traits_;
};

// For unit scale.
double rough_gamma_quantile(double shape, const Score& score);

// A symmetric family on the line, whose two parameters are its location and scale.
class Symmetric : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  double log_tail(double x, const double* theta, Side side) const final;
  double quantile(double log_p, const double* theta, Side side) const final;

 protected:
  // For location 0 and scale 1, at z <= 0 and log_p <= log(1 / 2).
  virtual double standard_log_tail(double z) const = 0;
  virtual double standard_quantile(double log_p) const = 0;
};

// Points for a density on the positive numbers. Any other point is replaced by 1, and has a `mask`
// of -Inf in place of 0, so that no formula meets a NaN.
struct PositivePoints {
  explicit PositivePoints(const std::vector<double>& points);

  // A density with the factor x ^ (shape - 1) is positive at zero only if the shape is 1.
  void set_at_zero(double shape, double log_density, double* out) const;

  std::vector<double> x;
  std::vector<double> log_x;
  std::vector<double> mask;
  std::vector<std::size_t> zeros;
};

// The kernel's exp() takes no more than this, and a density is zero to any precision beyond it.
constexpr double kLargestExponent = 700;

// log((x / scale) ^ power), as a function of the index of x.
inline auto log_power(const PositivePoints& at, double power, double scale) {
  return [log_x = at.log_x.data(), power, log_scale = std::log(scale)](std::size_t i) {
    return power * (log_x[i] - log_scale);
  };
}

// out[i] = value(i, deviance), where `deviance` is half_deviance(). While the `typical` count is
// small its terms cancel little, and the plain formula is much the quicker.
template <class Value>
void fill_by_deviance(double typical, std::size_t size, double* out, Value value) {
  constexpr double kSmallCount = 100;
  const auto plain = [](double count, double excess, double log_ratio) {
    return count * log_ratio - excess;
  };
  if (typical < kSmallCount) {
    fill(size, out, [=](std::size_t i) { return value(i, plain); });
  } else {
    for (std::size_t i = 0; i < size; ++i) out[i] = value(i, half_deviance);
  }
}

inline bool is_count(double x) { return x >= 0 && x < kEndless && x == std::floor(x); }

// Points for a family of counts whose mass at each count, over that at the one before, is
// (1 + slope * (count - origin)) * exp(log_factor) / count.
class CountPoints {
 public:
  struct Ratio {
    double slope;
    double origin;
    double log_factor;
  };

  explicit CountPoints(const std::vector<double>& points);

  // Writes log_mass(count) at each point up to `most`. Along a run of counts it steps by the ratio,
  // and starts afresh often enough that no error builds up.
  template <class LogMass>
  void write(const Ratio& ratio, double most, const LogMass& log_mass, double* out) const {
    write_steps(ratio, out);
    double last = 0;
    for (std::size_t i = 0; i < x_.size(); ++i) {
      last += out[i];
      if (!std::isfinite(last) || x_[i] > most) {
        last = is_count(x_[i]) && x_[i] <= most ? log_mass(x_[i]) : -kEndless;
      }
      out[i] = last;
    }
  }

 private:
  void write_steps(const Ratio& ratio, double* out) const;

  std::vector<double> x_;
  std::vector<double> log_divisor_;  // Infinite where a run starts.
};

inline Support half_line() { return {0, kEndless, false, {}}; }
inline Support counts() { return {0, kEndless, true, {}}; }

// Of a positive variable, from the logs of its scale and of the first two moments at unit scale.
MeanAndSd moments_from_logs(double log_scale, double log_first, double log_second);

// The mean and SD of the log of a lognormal that has these of its own.
MeanAndSd moments_of_log(double mean, double sd);

Traits built_in_traits(Support support, int sufficient_statistics, Modes modes,
                       std::vector<double> heaviest_tails);

}  // namespace sanov

#endif
