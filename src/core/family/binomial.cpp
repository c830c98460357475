// The binomial: size, prob. Its support is that of every size, and a sum is sufficient for none
// but a known one.
#include "built_in.h"

namespace sanov {
namespace {

class Binomial final : public BuiltIn {
 public:
  Binomial() : BuiltIn(built_in_traits(counts(), 0, Modes::kOne, {1, 0.5})) {
    own_traits().holds_sums = true;
  }

  LogDensity density_at(const std::vector<double>& points) const override {
    return [at = CountPoints(points)](const double* theta, double* out) {
      const double size = theta[0];
      const double p = theta[1];
      const auto log_mass = [=](double count) {
        return log_binomial(count, size - count, p, 1 - p);
      };
      at.write({-1, size, std::log(p / (1 - p))}, size, log_mass, out);
    };
  }

  double log_constant(const double* theta) const override {
    return log_gamma(theta[0] + 1) - 2 * kLogRootTwoPi;
  }

  double log_tail(double x, const double* theta, Side side) const override {
    if (x < 0) return log_tail_beyond(Side::kUpper, side);
    if (x >= theta[0]) return log_tail_beyond(Side::kLower, side);
    const double count = std::floor(x);
    return beta_log_tail(theta[0] - count, count + 1, 1 - theta[1], theta[1], side);
  }

  double quantile(double log_p, const double* theta, Side side) const override {
    return std::min(Family::quantile(log_p, theta, side), theta[0]);
  }

  std::vector<double> sum_parameters(double n, const double* theta) const override {
    return {n * theta[0], theta[1]};
  }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    const double mean = theta[0] * theta[1];
    return MeanAndSd{mean, std::sqrt(mean * (1 - theta[1]))};
  }

  std::vector<double> guess(double mean, double sd) const override {
    const double p = 1 - sd / mean * sd;
    if (!(mean > 0 && p > 0)) return {};
    const double size = std::ceil(mean / p);
    return {size, mean / size};
  }

 private:
  // The Cornish-Fisher expansion, which turns back beyond the nearer end.
  double landmark(const Score& score, const double* theta) const override {
    const double mean = theta[0] * theta[1];
    const double sd = std::sqrt(mean * (1 - theta[1]));
    const double skew = 1 - 2 * theta[1];
    if (score.z * skew <= -2 * sd) return skew > 0 ? 0 : theta[0];
    return std::min(mean + sd * score.z + skew * (score.z * score.z - 1) / 6, theta[0]);
  }
};

}  // namespace

FamilyPointer make_binomial(const ParameterNames& /*names*/) {
  return std::make_shared<Binomial>();
}

}  // namespace sanov
