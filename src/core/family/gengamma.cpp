// Stacy's generalised gamma: shape, power, scale. (x / scale) ^ power is a gamma of that shape.
#include "../kernel/kernel.h"
#include "built_in.h"

namespace sanov {
namespace {

class GeneralisedGamma final : public BuiltIn {
 public:
  GeneralisedGamma() : BuiltIn(built_in_traits(half_line(), 0, Modes::kFew, {1, 0.05, 1})) {}

  // It is shape * power / x times the Poisson probability of the shape, at the gamma's value.
  LogDensity density_at(const std::vector<double>& points) const override {
    return [at = PositivePoints(points)](const double* theta, double* out) {
      const double shape = theta[0];
      const auto exponent = log_power(at, theta[1], theta[2]);
      const std::size_t size = at.x.size();
      fill(size, out, [=](std::size_t i) { return std::min(exponent(i), kLargestExponent); });
      kernel().exp(out, static_cast<std::ptrdiff_t>(size), 0);
      fill_by_deviance(
          shape, size, out,
          [=, log_x = at.log_x.data(), mask = at.mask.data(), log_shape = std::log(shape),
           peak = log_poisson_peak(shape) + std::log(shape * theta[1])](std::size_t i,
                                                                        auto deviance) {
            const double value = mask[i] + peak - log_x[i] -
                                 deviance(shape, shape - out[i], log_shape - exponent(i));
            return exponent(i) > kLargestExponent ? -kEndless : value;
          });
    };
  }

  double log_constant(const double* theta) const override {
    return std::log(theta[1]) - log_gamma(theta[0]);
  }

  double log_tail(double x, const double* theta, Side side) const override {
    if (x <= 0) return log_tail_beyond(Side::kUpper, side);
    const double exponent = theta[1] * (std::log(x) - std::log(theta[2]));
    if (exponent > -kLargestExponent) return gamma_log_tail(theta[0], std::exp(exponent), side);
    const double log_lower = theta[0] * exponent - log_gamma(theta[0] + 1);
    return side == Side::kLower ? log_lower : log_complement(log_lower);
  }

  double quantile(double log_p, const double* theta, Side side) const override {
    const std::optional<double> value = gamma_quantile(theta[0], log_p, side);
    return value ? from_gamma(*value, theta) : Family::quantile(log_p, theta, side);
  }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    const auto log_moment = [&](double k) {
      return log_gamma(k / theta[1]) - log_beta(theta[0], k / theta[1]);
    };
    return moments_from_logs(std::log(theta[2]), log_moment(1), log_moment(2));
  }

  std::optional<double> gini(const double* theta) const override {
    const double log_p = beta_log_tail(theta[0], theta[0] + 1 / theta[1], 0.5, 0.5, Side::kLower);
    return 2 * std::exp(log_p) - 1;
  }

  std::vector<double> guess(double mean, double sd) const override {
    if (!(mean > 0)) return {};
    // The mean and the SD of the log of a gamma of shape 2.
    constexpr MeanAndSd kOfShapeTwo{0.4228, 0.8031};
    const MeanAndSd of_log = moments_of_log(mean, sd);
    const double power = kOfShapeTwo.sd / of_log.sd;
    return {2, power, std::exp(of_log.mean - kOfShapeTwo.mean / power)};
  }

 private:
  static double from_gamma(double value, const double* theta) {
    return std::exp(std::log(theta[2]) + std::log(value) / theta[1]);
  }

  double landmark(const Score& score, const double* theta) const override {
    return from_gamma(rough_gamma_quantile(theta[0], score), theta);
  }
};

}  // namespace

FamilyPointer make_gengamma(const ParameterNames& /*names*/) {
  return std::make_shared<GeneralisedGamma>();
}

}  // namespace sanov
