// The gamma: shape, and rate or scale.
#include "built_in.h"

namespace sanov {
namespace {

double rate(const double* theta, bool by_scale) { return by_scale ? 1 / theta[1] : theta[1]; }

class Gamma final : public BuiltIn {
 public:
  explicit Gamma(bool by_scale)
      : BuiltIn(built_in_traits(half_line(), 2, Modes::kOne, {1, 1})), by_scale_(by_scale) {
    own_traits().holds_sums = true;
  }

  // It is shape / x times the Poisson probability of the shape, at a mean of rate * x.
  LogDensity density_at(const std::vector<double>& points) const override {
    return [at = PositivePoints(points), by_scale = by_scale_](const double* theta, double* out) {
      const double shape = theta[0];
      const double slope = rate(theta, by_scale);
      const double log_shape = std::log(shape);
      const double log_rate = std::log(slope);
      fill_by_deviance(shape, at.x.size(), out,
                       [=, x = at.x.data(), log_x = at.log_x.data(), mask = at.mask.data(),
                        log_mean = log_shape - log_rate,
                        peak = log_poisson_peak(shape) + log_shape](std::size_t i, auto deviance) {
                         return mask[i] + peak - log_x[i] -
                                deviance(shape, shape - slope * x[i], log_mean - log_x[i]);
                       });
      at.set_at_zero(shape, log_rate, out);
    };
  }

  double log_constant(const double* theta) const override {
    return theta[0] * std::log(rate(theta, by_scale_)) - log_gamma(theta[0]);
  }

  KernelSum kernel_sum(const std::vector<double>& x) const override {
    return [total = sum(x), logs = sum(PositivePoints(x).log_x),
            by_scale = by_scale_](const double* theta) {
      return (theta[0] - 1) * logs - rate(theta, by_scale) * total;
    };
  }

  double log_tail(double x, const double* theta, Side side) const override {
    return gamma_log_tail(theta[0], x * rate(theta, by_scale_), side);
  }

  void sufficient_statistics(double x, double* out) const override {
    out[0] = x;
    out[1] = std::log(x);
  }

  std::vector<double> sum_parameters(double n, const double* theta) const override {
    return {n * theta[0], theta[1]};
  }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    const double scale = 1 / rate(theta, by_scale_);
    return MeanAndSd{theta[0] * scale, std::sqrt(theta[0]) * scale};
  }

  std::optional<double> gini(const double* theta) const override {
    return std::exp(-log_beta(theta[0], 0.5)) / theta[0];
  }

  double quantile(double log_p, const double* theta, Side side) const override {
    const std::optional<double> x = gamma_quantile(theta[0], log_p, side);
    return x ? *x / rate(theta, by_scale_) : Family::quantile(log_p, theta, side);
  }

  std::vector<double> guess(double mean, double sd) const override {
    if (!(mean > 0)) return {};
    const double scale = sd / mean * sd;
    return {mean / scale, by_scale_ ? scale : 1 / scale};
  }

 private:
  double landmark(const Score& score, const double* theta) const override {
    return rough_gamma_quantile(theta[0], score) / rate(theta, by_scale_);
  }

  bool by_scale_;
};

}  // namespace

FamilyPointer make_gamma(const ParameterNames& names) {
  return std::make_shared<Gamma>(has_name(names, "scale"));
}

}  // namespace sanov
