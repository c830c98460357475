// The normal: mean, sd.
#include "built_in.h"

namespace sanov {
namespace {

// As a function of a point's index.
auto normal_kernel(const std::vector<double>& points, const double* theta) {
  return [x = points.data(), mean = theta[0], rate = 1 / theta[1]](std::size_t i) {
    const double z = (x[i] - mean) * rate;
    return -0.5 * z * z;
  };
}

class Normal final : public Symmetric {
 public:
  Normal() : Symmetric(built_in_traits({}, 2, Modes::kOne, {0, 1})) {
    own_traits().holds_sums = true;
    own_traits().has_chi_squared_spread = true;
  }

  LogDensity density_at(const std::vector<double>& points) const override {
    return [points](const double* theta, double* out) {
      fill(points.size(), out,
           [value = normal_kernel(points, theta), shift = constant(theta)](std::size_t i) {
             return value(i) + shift;
           });
    };
  }

  KernelSum kernel_sum(const std::vector<double>& points) const override {
    return
        [&points](const double* theta) { return sum(points.size(), normal_kernel(points, theta)); };
  }

  double log_constant(const double* theta) const override { return constant(theta); }

  void sufficient_statistics(double x, double* out) const override {
    out[0] = x;
    out[1] = x * x;
  }

  std::vector<double> sum_parameters(double n, const double* theta) const override {
    return {n * theta[0], std::sqrt(n) * theta[1]};
  }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    return MeanAndSd{theta[0], theta[1]};
  }

  std::vector<double> guess(double mean, double sd) const override { return {mean, sd}; }

 private:
  static double constant(const double* theta) { return -std::log(theta[1]) - kLogRootTwoPi; }

  double standard_log_tail(double z) const override { return normal_log_lower(z); }
  double standard_quantile(double log_p) const override { return normal_lower_quantile(log_p); }

  double landmark(const Score& score, const double* theta) const override {
    return theta[0] + theta[1] * score.z;
  }
};

}  // namespace

FamilyPointer make_normal(const ParameterNames& /*names*/) { return std::make_shared<Normal>(); }

}  // namespace sanov
