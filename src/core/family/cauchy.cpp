// The Cauchy: location, scale.
#include "../kernel/kernel.h"
#include "built_in.h"

namespace sanov {
namespace {

class Cauchy final : public Symmetric {
 public:
  Cauchy() : Symmetric(built_in_traits({}, 0, Modes::kAny, {0, 1})) {
    own_traits().holds_sums = true;
  }

  LogDensity density_at(const std::vector<double>& points) const override {
    return [points](const double* theta, double* out) {
      const auto size = static_cast<std::ptrdiff_t>(points.size());
      kernel().log1p_square(points.data(), size, theta[0], 1 / theta[1], -1, out);
      add_constant(points.size(), out, constant(theta));
    };
  }

  double log_constant(const double* theta) const override { return constant(theta); }

  // The kernel multiplies many terms before it takes a log, unless they are huge.
  KernelSum kernel_sum(const std::vector<double>& x) const override {
    return [this, &x](const double* theta) {
      const auto size = static_cast<std::ptrdiff_t>(x.size());
      const double total = -kernel().sum_log1p_square(x.data(), size, theta[0], 1 / theta[1]);
      return std::isfinite(total) ? total : Family::kernel_sum(x)(theta);
    };
  }

  std::vector<double> sum_parameters(double n, const double* theta) const override {
    return {n * theta[0], n * theta[1]};
  }

  std::optional<MeanAndSd> moments(const double* /*theta*/) const override {
    return MeanAndSd{std::nan(""), kEndless};
  }

  // It has no moments, so it is given the quartiles of a normal that has these.
  std::vector<double> guess(double mean, double sd) const override {
    return {mean, -sd * normal_lower_quantile(-2 * kLogTwo)};
  }

 private:
  static double constant(const double* theta) { return -std::log(kPi * theta[1]); }

  double standard_log_tail(double z) const override { return std::log(std::atan2(1, -z) / kPi); }

  double standard_quantile(double log_p) const override {
    return log_p == -kLogTwo ? 0 : -1 / std::tan(kPi * std::exp(log_p));
  }
};

}  // namespace

FamilyPointer make_cauchy(const ParameterNames& /*names*/) { return std::make_shared<Cauchy>(); }

}  // namespace sanov
