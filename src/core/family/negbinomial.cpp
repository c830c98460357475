// The negative binomial: size, and mu or prob.
#include "built_in.h"

namespace sanov {
namespace {

// The chances of success and failure. At a huge size, the second is far below the first's rounding.
struct Trial {
  Trial(const double* theta, bool by_prob)
      : p(by_prob ? theta[1] : theta[0] / (theta[0] + theta[1])),
        q(by_prob ? 1 - theta[1] : theta[1] / (theta[0] + theta[1])) {}

  double p;
  double q;
};

class NegativeBinomial final : public BuiltIn {
 public:
  explicit NegativeBinomial(bool by_prob)
      : BuiltIn(built_in_traits(counts(), 0, Modes::kOne, {1, by_prob ? 0.5 : 1})),
        by_prob_(by_prob) {
    own_traits().holds_sums = true;
  }

  LogDensity density_at(const std::vector<double>& points) const override {
    return [at = CountPoints(points), by_prob = by_prob_](const double* theta, double* out) {
      const double size = theta[0];
      const Trial trial(theta, by_prob);
      const auto log_mass = [=](double count) {
        return log_binomial(size, count, trial.p, trial.q) - std::log1p(count / size);
      };
      at.write({1 / size, 1, std::log(size * trial.q)}, kEndless, log_mass, out);
    };
  }

  double log_constant(const double* theta) const override {
    const Trial trial(theta, by_prob_);
    return -theta[0] * std::log1p(trial.q / trial.p) - kLogRootTwoPi;
  }

  double log_tail(double x, const double* theta, Side side) const override {
    if (x < 0) return log_tail_beyond(Side::kUpper, side);
    if (x == kEndless) return log_tail_beyond(Side::kLower, side);
    const Trial trial(theta, by_prob_);
    return beta_log_tail(theta[0], std::floor(x) + 1, trial.p, trial.q, side);
  }

  std::vector<double> sum_parameters(double n, const double* theta) const override {
    return {n * theta[0], by_prob_ ? theta[1] : n * theta[1]};
  }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    const Trial trial(theta, by_prob_);
    return MeanAndSd{theta[0] * trial.q / trial.p, std::sqrt(theta[0] * trial.q) / trial.p};
  }

  std::vector<double> guess(double mean, double sd) const override {
    if (!(mean > 0)) return {};
    // Data with no more spread than a Poisson's get a member that is near one.
    constexpr double kLeastExcess = 0.01;
    const double excess = std::max(sd / mean * sd - 1, kLeastExcess);
    return {mean / excess, by_prob_ ? 1 / (1 + excess) : mean};
  }

 private:
  // The gamma with the same mean and variance.
  double landmark(const Score& score, const double* theta) const override {
    const Trial trial(theta, by_prob_);
    return trial.q == 0 ? 0 : rough_gamma_quantile(theta[0] * trial.q, score) / trial.p;
  }

  bool by_prob_;
};

}  // namespace

FamilyPointer make_negbinomial(const ParameterNames& names) {
  return std::make_shared<NegativeBinomial>(has_name(names, "prob"));
}

}  // namespace sanov
