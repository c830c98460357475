// The Poisson: lambda.
#include "built_in.h"

namespace sanov {
namespace {

class Poisson final : public BuiltIn {
 public:
  Poisson() : BuiltIn(built_in_traits(counts(), 1, Modes::kOne, {1})) {
    own_traits().holds_sums = true;
  }

  LogDensity density_at(const std::vector<double>& points) const override {
    std::vector<double> peaks(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      peaks[i] = is_count(points[i]) ? log_poisson_peak(points[i]) : -kEndless;
    }
    return [at = PositivePoints(points), peaks](const double* theta, double* out) {
      const double mean = theta[0];
      fill_by_deviance(mean, peaks.size(), out,
                       [mean, x = at.x.data(), log_x = at.log_x.data(), peak = peaks.data(),
                        log_mean = std::log(mean)](std::size_t i, auto deviance) {
                         return peak[i] - deviance(x[i], x[i] - mean, log_x[i] - log_mean);
                       });
      for (const std::size_t i : at.zeros) out[i] = -mean;
    };
  }

  double log_constant(const double* theta) const override { return -theta[0] - kLogRootTwoPi; }

  double log_tail(double x, const double* theta, Side side) const override {
    if (x < 0) return log_tail_beyond(Side::kUpper, side);
    if (x == kEndless) return log_tail_beyond(Side::kLower, side);
    return gamma_log_tail(std::floor(x) + 1, theta[0], opposite(side));
  }

  void sufficient_statistics(double x, double* out) const override { out[0] = x; }

  std::vector<double> sum_parameters(double n, const double* theta) const override {
    return {n * theta[0]};
  }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    return MeanAndSd{theta[0], std::sqrt(theta[0])};
  }

  std::vector<double> guess(double mean, double /*sd*/) const override {
    return {std::max(mean, 0.0)};
  }

 private:
  // The Cornish-Fisher expansion, which turns back below zero.
  double landmark(const Score& score, const double* theta) const override {
    const double sd = std::sqrt(theta[0]);
    if (score.z <= -2 * sd) return 0;
    return theta[0] + sd * score.z + (score.z * score.z - 1) / 6;
  }
};

}  // namespace

FamilyPointer make_poisson(const ParameterNames& /*names*/) { return std::make_shared<Poisson>(); }

}  // namespace sanov
