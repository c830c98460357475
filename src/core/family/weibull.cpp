// The Weibull: shape, scale.
#include "../kernel/kernel.h"
#include "built_in.h"

namespace sanov {
namespace {

class Weibull final : public BuiltIn {
 public:
  Weibull() : BuiltIn(built_in_traits(half_line(), 0, Modes::kOne, {0.05, 1})) {}

  LogDensity density_at(const std::vector<double>& points) const override {
    return [at = PositivePoints(points)](const double* theta, double* out) {
      const auto exponent = log_power(at, theta[0], theta[1]);
      const std::size_t size = at.x.size();
      fill(size, out, [=](std::size_t i) { return std::min(exponent(i), kLargestExponent); });
      kernel().exp(out, static_cast<std::ptrdiff_t>(size), 0);
      fill(size, out,
           [=, log_x = at.log_x.data(), mask = at.mask.data(),
            log_shape = std::log(theta[0])](std::size_t i) {
             const double value = mask[i] + log_shape - log_x[i] + exponent(i) - out[i];
             return exponent(i) > kLargestExponent ? -kEndless : value;
           });
      at.set_at_zero(theta[0], -std::log(theta[1]), out);
    };
  }

  double log_constant(const double* theta) const override {
    return std::log(theta[0]) - theta[0] * std::log(theta[1]);
  }

  // Only the cumulative hazards need a pass over the data for each parameter value.
  KernelSum kernel_sum(const std::vector<double>& x) const override {
    PositivePoints at(x);
    const auto size = static_cast<std::ptrdiff_t>(x.size());
    const double logs = sum(at.log_x);
    const double largest = kernel().range(at.log_x.data(), size).most;
    return [=, at = std::move(at), hazards = x](const double* theta) mutable {
      if (theta[0] * (largest - std::log(theta[1])) > kLargestExponent) return -kEndless;
      fill(hazards.size(), hazards.data(), log_power(at, theta[0], theta[1]));
      return (theta[0] - 1) * logs - kernel().exp(hazards.data(), size, 0);
    };
  }

  double log_tail(double x, const double* theta, Side side) const override {
    if (x <= 0) return log_tail_beyond(Side::kUpper, side);
    const double exponent = theta[0] * std::log(x / theta[1]);
    if (side == Side::kUpper) return -std::exp(exponent);
    return exponent < -kLargestExponent ? exponent : log_complement(-std::exp(exponent));
  }

  double quantile(double log_p, const double* theta, Side side) const override {
    const double exponent = side == Side::kUpper        ? std::log(-log_p)
                            : log_p < -kLargestExponent ? log_p
                                                        : std::log(-log_complement(log_p));
    return theta[1] * std::exp(exponent / theta[0]);
  }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    return moments_from_logs(std::log(theta[1]), log_gamma(1 + 1 / theta[0]),
                             log_gamma(1 + 2 / theta[0]));
  }

  std::optional<double> gini(const double* theta) const override {
    return -std::expm1(-kLogTwo / theta[0]);
  }

  std::vector<double> guess(double mean, double sd) const override {
    if (!(mean > 0)) return {};
    // Justus's approximation to the shape that has this coefficient of variation.
    const double shape = std::pow(sd / mean, -1.086);
    return {shape, mean * std::exp(-log_gamma(1 + 1 / shape))};
  }
};

}  // namespace

FamilyPointer make_weibull(const ParameterNames& /*names*/) { return std::make_shared<Weibull>(); }

}  // namespace sanov
