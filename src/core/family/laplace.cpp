// The Laplace: location, scale.
#include "built_in.h"

namespace sanov {
namespace {

// As a function of a point's index.
auto laplace_kernel(const std::vector<double>& points, const double* theta) {
  return [x = points.data(), location = theta[0], slope = -1 / theta[1]](std::size_t i) {
    return std::abs(x[i] - location) * slope;
  };
}

class Laplace final : public Symmetric {
 public:
  Laplace() : Symmetric(built_in_traits({}, 0, Modes::kOne, {0, 1})) {}

  LogDensity density_at(const std::vector<double>& points) const override {
    return [points](const double* theta, double* out) {
      fill(points.size(), out,
           [value = laplace_kernel(points, theta), shift = constant(theta)](std::size_t i) {
             return value(i) + shift;
           });
    };
  }

  KernelSum kernel_sum(const std::vector<double>& points) const override {
    return [&points](const double* theta) {
      return sum(points.size(), laplace_kernel(points, theta));
    };
  }

  double log_constant(const double* theta) const override { return constant(theta); }

  std::vector<double> kinks(const double* theta) const override { return {theta[0]}; }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    return MeanAndSd{theta[0], std::sqrt(2.0) * theta[1]};
  }

  std::vector<double> guess(double mean, double sd) const override {
    return {mean, sd / std::sqrt(2.0)};
  }

 private:
  static double constant(const double* theta) { return -std::log(2 * theta[1]); }

  double standard_log_tail(double z) const override { return z - kLogTwo; }
  double standard_quantile(double log_p) const override { return log_p + kLogTwo; }
};

}  // namespace

FamilyPointer make_laplace(const ParameterNames& /*names*/) { return std::make_shared<Laplace>(); }

}  // namespace sanov
