// The beta: shape1, shape2.
#include "built_in.h"

namespace sanov {
namespace {

// 1 - x, with logs that keep the digits of a small x.
PositivePoints complements(const std::vector<double>& points) {
  constexpr double kSmall = 0.01;
  std::vector<double> rest(points.size());
  fill(rest.size(), rest.data(), [x = points.data()](std::size_t i) { return 1 - x[i]; });
  PositivePoints result(rest);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (std::abs(points[i]) < kSmall) result.log_x[i] = std::log1p(-points[i]);
  }
  return result;
}

double rough_quantile(double a, double b, const Score& score) {
  if (score.side == Side::kUpper) {
    const double rest = rough_quantile(b, a, {-score.z, score.log_p, Side::kLower});
    if (rest < 0.5) return 1 - rest;
  } else {
    const double by_power = std::exp((score.log_p + std::log(a) + log_beta(a, b)) / a);
    if (by_power * (b + 1) < 0.5) return by_power;
  }
  // A beta is one gamma's share of two, each of which takes a part of the score.
  const double first = rough_gamma_quantile(a, as_score(score.z * std::sqrt(b / (a + b))));
  const double second = rough_gamma_quantile(b, as_score(-score.z * std::sqrt(a / (a + b))));
  return first / (first + second);
}

class Beta final : public BuiltIn {
 public:
  Beta() : BuiltIn(built_in_traits({0, 1, false, {}}, 2, Modes::kOne, {1, 1})) {}

  // It is a b / ((a + b) x (1 - x)) times the binomial probability of a successes and b failures.
  LogDensity density_at(const std::vector<double>& points) const override {
    return [at = PositivePoints(points), rest = complements(points)](const double* theta,
                                                                     double* out) {
      const double a = theta[0];
      const double b = theta[1];
      const double peak = log_poisson_peak(a) + log_poisson_peak(b) - log_poisson_peak(a + b) +
                          std::log(a / (a + b) * b);
      fill_by_deviance(
          std::min(a, b), at.x.size(), out,
          [=, x = at.x.data(), log_x = at.log_x.data(), x_mask = at.mask.data(), y = rest.x.data(),
           log_y = rest.log_x.data(), y_mask = rest.mask.data(), log_p = -std::log1p(b / a),
           log_q = -std::log1p(a / b)](std::size_t i, auto deviance) {
            const double excess = a * y[i] - b * x[i];
            return x_mask[i] + y_mask[i] + peak - log_x[i] - log_y[i] -
                   (deviance(a, excess, log_p - log_x[i]) + deviance(b, -excess, log_q - log_y[i]));
          });
      at.set_at_zero(a, std::log(b), out);
      rest.set_at_zero(b, std::log(a), out);
    };
  }

  double log_constant(const double* theta) const override { return -log_beta(theta[0], theta[1]); }

  KernelSum kernel_sum(const std::vector<double>& x) const override {
    return [logs = sum(PositivePoints(x).log_x), rests = sum(complements(x).log_x)](
               const double* theta) { return (theta[0] - 1) * logs + (theta[1] - 1) * rests; };
  }

  double log_tail(double x, const double* theta, Side side) const override {
    return beta_log_tail(theta[0], theta[1], x, 1 - x, side);
  }

  void sufficient_statistics(double x, double* out) const override {
    out[0] = std::log(x);
    out[1] = std::log1p(-x);
  }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    const double total = theta[0] + theta[1];
    return MeanAndSd{theta[0] / total, std::sqrt(theta[0] / (total + 1) * theta[1]) / total};
  }

  std::vector<double> guess(double mean, double sd) const override {
    const double total = mean * (1 - mean) / (sd * sd) - 1;
    if (!(total > 0)) return {};
    return {mean * total, (1 - mean) * total};
  }

 private:
  double landmark(const Score& score, const double* theta) const override {
    return rough_quantile(theta[0], theta[1], score);
  }
};

}  // namespace

FamilyPointer make_beta(const ParameterNames& /*names*/) { return std::make_shared<Beta>(); }

}  // namespace sanov
