// The Pareto: shape, scale. Its values start at the scale.
#include "built_in.h"

namespace sanov {
namespace {

class Pareto final : public BuiltIn {
 public:
  Pareto() : BuiltIn(built_in_traits(half_line(), 0, Modes::kOne, {1, 1})) {}

  LogDensity density_at(const std::vector<double>& points) const override {
    return [at = PositivePoints(points)](const double* theta, double* out) {
      fill(at.x.size(), out,
           [x = at.x.data(), log_x = at.log_x.data(), mask = at.mask.data(), shape = theta[0],
            scale = theta[1], log_shape = std::log(theta[0]),
            log_scale = std::log(theta[1])](std::size_t i) {
             const double value = mask[i] + log_shape - log_x[i] - shape * (log_x[i] - log_scale);
             return x[i] < scale ? -kEndless : value;
           });
    };
  }

  double log_constant(const double* theta) const override {
    return std::log(theta[0]) + theta[0] * std::log(theta[1]);
  }

  double log_tail(double x, const double* theta, Side side) const override {
    if (x <= theta[1]) return log_tail_beyond(Side::kUpper, side);
    const double log_upper = -theta[0] * std::log1p((x - theta[1]) / theta[1]);
    return side == Side::kUpper ? log_upper : log_complement(log_upper);
  }

  double quantile(double log_p, const double* theta, Side side) const override {
    return theta[1] * std::exp(-(side == Side::kUpper ? log_p : log_complement(log_p)) / theta[0]);
  }

  // The density is smooth right up to its edge, so the lower tail needs no others.
  std::vector<double> landmarks(const double* theta) const override {
    std::vector<double> marks{theta[1]};
    for (const Score& score : landmark_scores()) {
      const double x = landmark(score, theta);
      if (score.z >= -1 && x > marks.back() && x < kEndless) marks.push_back(x);
    }
    return marks;
  }

  std::vector<double> kinks(const double* theta) const override { return {theta[1]}; }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    const double shape = theta[0];
    if (shape <= 1) return MeanAndSd{kEndless, kEndless};
    const double mean = shape / (shape - 1) * theta[1];
    if (shape <= 2) return MeanAndSd{mean, kEndless};
    return MeanAndSd{mean, mean / std::sqrt(shape * (shape - 2))};
  }

  std::optional<double> gini(const double* theta) const override {
    return 1 / std::max(2 * theta[0] - 1, 1.0);
  }

  std::vector<double> guess(double mean, double sd) const override {
    if (!(mean > 0)) return {};
    const double shape = 1 + std::hypot(1, mean / sd);
    return {shape, mean * (1 - 1 / shape)};
  }
};

}  // namespace

FamilyPointer make_pareto(const ParameterNames& /*names*/) { return std::make_shared<Pareto>(); }

}  // namespace sanov
