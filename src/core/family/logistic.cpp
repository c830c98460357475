// The logistic: location, scale.
#include "../kernel/kernel.h"
#include "built_in.h"

namespace sanov {
namespace {

// -factor * |x - location| / scale, as a function of the index of x.
auto minus_distance(const std::vector<double>& points, const double* theta, double factor) {
  return [x = points.data(), location = theta[0], slope = -factor / theta[1]](std::size_t i) {
    return std::abs(x[i] - location) * slope;
  };
}

class Logistic final : public Symmetric {
 public:
  Logistic() : Symmetric(built_in_traits({}, 0, Modes::kOne, {0, 1})) {}

  LogDensity density_at(const std::vector<double>& points) const override {
    return [points](const double* theta, double* out) {
      const auto size = static_cast<std::ptrdiff_t>(points.size());
      const auto log_odds = minus_distance(points, theta, 1);
      fill(points.size(), out, log_odds);
      kernel().exp(out, size, 0);
      kernel().log1p(out, size, -2);
      fill(points.size(), out,
           [=, shift = constant(theta)](std::size_t i) { return out[i] + log_odds(i) + shift; });
    };
  }

  double log_constant(const double* theta) const override { return constant(theta); }

  // The kernel multiplies many terms before it takes a log.
  KernelSum kernel_sum(const std::vector<double>& x) const override {
    return [&x, roots = x](const double* theta) mutable {
      const auto size = static_cast<std::ptrdiff_t>(x.size());
      fill(x.size(), roots.data(), minus_distance(x, theta, 0.5));
      const double log_roots = sum(roots);
      kernel().exp(roots.data(), size, 0);
      return 2 * (log_roots - kernel().sum_log1p_square(roots.data(), size, 0, 1));
    };
  }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    return MeanAndSd{theta[0], kPi / std::sqrt(3.0) * theta[1]};
  }

  std::vector<double> guess(double mean, double sd) const override {
    return {mean, sd * std::sqrt(3.0) / kPi};
  }

 private:
  static double constant(const double* theta) { return -std::log(theta[1]); }

  double standard_log_tail(double z) const override { return z - std::log1p(std::exp(z)); }
  double standard_quantile(double log_p) const override { return log_p - log_complement(log_p); }
};

}  // namespace

FamilyPointer make_logistic(const ParameterNames& /*names*/) {
  return std::make_shared<Logistic>();
}

}  // namespace sanov
