// The lognormal: meanlog, sdlog.
#include "built_in.h"

namespace sanov {
namespace {

// As a function of a point's index.
auto lognormal_kernel(const PositivePoints& at, const double* theta) {
  return [log_x = at.log_x.data(), mask = at.mask.data(), mean = theta[0],
          rate = 1 / theta[1]](std::size_t i) {
    const double z = (log_x[i] - mean) * rate;
    return mask[i] - log_x[i] - 0.5 * z * z;
  };
}

class Lognormal final : public BuiltIn {
 public:
  Lognormal() : BuiltIn(built_in_traits(half_line(), 2, Modes::kOne, {0, 1})) {}

  LogDensity density_at(const std::vector<double>& points) const override {
    return [at = PositivePoints(points)](const double* theta, double* out) {
      fill(at.x.size(), out,
           [value = lognormal_kernel(at, theta), shift = constant(theta)](std::size_t i) {
             return value(i) + shift;
           });
    };
  }

  KernelSum kernel_sum(const std::vector<double>& points) const override {
    return [at = PositivePoints(points)](const double* theta) {
      return sum(at.x.size(), lognormal_kernel(at, theta));
    };
  }

  double log_constant(const double* theta) const override { return constant(theta); }

  double log_tail(double x, const double* theta, Side side) const override {
    if (x <= 0) return log_tail_beyond(Side::kUpper, side);
    const double z = (std::log(x) - theta[0]) / theta[1];
    return normal_log_lower(side == Side::kLower ? z : -z);
  }

  double quantile(double log_p, const double* theta, Side side) const override {
    if (log_p > -kLogTwo) return quantile(log_complement(log_p), theta, opposite(side));
    const double z = normal_lower_quantile(log_p);
    return std::exp(theta[0] + theta[1] * (side == Side::kLower ? z : -z));
  }

  void sufficient_statistics(double x, double* out) const override {
    out[0] = std::log(x);
    out[1] = out[0] * out[0];
  }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    const double variance = theta[1] * theta[1];
    return moments_from_logs(theta[0], variance / 2, 2 * variance);
  }

  std::optional<double> gini(const double* theta) const override { return std::erf(theta[1] / 2); }

  std::vector<double> guess(double mean, double sd) const override {
    if (!(mean > 0)) return {};
    const MeanAndSd of_log = moments_of_log(mean, sd);
    return {of_log.mean, of_log.sd};
  }

 private:
  static double constant(const double* theta) { return -std::log(theta[1]) - kLogRootTwoPi; }

  double landmark(const Score& score, const double* theta) const override {
    return std::exp(theta[0] + theta[1] * score.z);
  }
};

}  // namespace

FamilyPointer make_lognormal(const ParameterNames& /*names*/) {
  return std::make_shared<Lognormal>();
}

}  // namespace sanov
