// Student's t: df, location, scale.
#include "../kernel/kernel.h"
#include "built_in.h"

namespace sanov {
namespace {

class StudentT final : public BuiltIn {
 public:
  StudentT() : BuiltIn(built_in_traits({}, 0, Modes::kAny, {1, 0, 1})) {}

  LogDensity density_at(const std::vector<double>& points) const override {
    return [points](const double* theta, double* out) {
      const auto size = static_cast<std::ptrdiff_t>(points.size());
      kernel().log1p_square(points.data(), size, theta[1], rate(theta), power(theta), out);
      add_constant(points.size(), out, constant(theta));
    };
  }

  double log_constant(const double* theta) const override { return constant(theta); }

  // The kernel multiplies many terms before it takes a log, unless they are huge.
  KernelSum kernel_sum(const std::vector<double>& x) const override {
    return [this, &x](const double* theta) {
      const auto size = static_cast<std::ptrdiff_t>(x.size());
      const double total = kernel().sum_log1p_square(x.data(), size, theta[1], rate(theta));
      return std::isfinite(total) ? power(theta) * total : Family::kernel_sum(x)(theta);
    };
  }

  double log_tail(double x, const double* theta, Side side) const override {
    // Beyond this the square nears overflow, and the tail is a plain power.
    constexpr double kFar = 1e100;
    const double half_df = theta[0] / 2;
    const double t = (side == Side::kLower ? x - theta[1] : theta[1] - x) * rate(theta);
    const double log_both_tails =
        std::abs(t) > kFar
            ? -theta[0] * std::log(std::abs(t)) - std::log(half_df) - log_beta(half_df, 0.5)
            : beta_log_tail(half_df, 0.5, 1 / (1 + t * t), t * t / (1 + t * t), Side::kLower);
    return t <= 0 ? log_both_tails - kLogTwo : log_complement(log_both_tails - kLogTwo);
  }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    const double df = theta[0];
    if (df > 2) return MeanAndSd{theta[1], theta[2] * std::sqrt(df / (df - 2))};
    return MeanAndSd{df > 1 ? theta[1] : std::nan(""), kEndless};
  }

  std::vector<double> guess(double mean, double sd) const override {
    constexpr double kModerateDf = 5;
    return {kModerateDf, mean, sd * std::sqrt(1 - 2 / kModerateDf)};
  }

 private:
  static double rate(const double* theta) { return 1 / (theta[2] * std::sqrt(theta[0])); }
  static double power(const double* theta) { return -(theta[0] + 1) / 2; }

  static double constant(const double* theta) {
    return std::log(rate(theta)) - log_beta(theta[0] / 2, 0.5);
  }

  // Wallace's approximation: df * log(1 + t^2 / df) is nearly the square of a normal.
  double landmark(const Score& score, const double* theta) const override {
    const double distance = std::sqrt(std::expm1(score.z * score.z / theta[0])) / rate(theta);
    return theta[1] + std::copysign(distance, score.z);
  }
};

}  // namespace

FamilyPointer make_student_t(const ParameterNames& /*names*/) {
  return std::make_shared<StudentT>();
}

}  // namespace sanov
