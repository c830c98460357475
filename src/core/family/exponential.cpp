// The exponential: rate.
#include "built_in.h"

namespace sanov {
namespace {

class Exponential final : public BuiltIn {
 public:
  Exponential() : BuiltIn(built_in_traits(half_line(), 1, Modes::kOne, {1})) {}

  LogDensity density_at(const std::vector<double>& points) const override {
    return [points](const double* theta, double* out) {
      fill(points.size(), out,
           [x = points.data(), rate = theta[0], log_rate = std::log(theta[0])](std::size_t i) {
             return x[i] < 0 ? -kEndless : log_rate - rate * x[i];
           });
    };
  }

  double log_constant(const double* theta) const override { return std::log(theta[0]); }

  double log_tail(double x, const double* theta, Side side) const override {
    const double log_upper = -theta[0] * std::max(x, 0.0);
    return side == Side::kUpper ? log_upper : log_complement(log_upper);
  }

  double quantile(double log_p, const double* theta, Side side) const override {
    return -(side == Side::kUpper ? log_p : log_complement(log_p)) / theta[0];
  }

  void sufficient_statistics(double x, double* out) const override { out[0] = x; }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    return MeanAndSd{1 / theta[0], 1 / theta[0]};
  }

  std::optional<double> gini(const double* /*theta*/) const override { return 0.5; }

  std::vector<double> guess(double mean, double /*sd*/) const override {
    if (!(mean > 0)) return {};
    return {1 / mean};
  }
};

}  // namespace

FamilyPointer make_exponential(const ParameterNames& /*names*/) {
  return std::make_shared<Exponential>();
}

}  // namespace sanov
