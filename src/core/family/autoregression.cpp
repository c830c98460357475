#include <algorithm>
#include <array>
#include <cmath>

#include "special.h"
#include "transition.h"

namespace sanov::chain {
namespace {

enum Parameter : std::uint8_t { kCoef, kScale, kMean, kShape };

double expected(double from, const double* theta) {
  return theta[kMean] + theta[kCoef] * (from - theta[kMean]);
}

class Autoregression final : public Transition {
 public:
  Autoregression(FamilyPointer noise, Support support)
      : Transition(std::move(support), true), noise_(std::move(noise)) {}

  Doubles log_kernel(const Steps& steps, const double* theta) const override {
    Doubles values(steps.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = (steps.to[i] - theta[kMean]) - theta[kCoef] * (steps.from[i] - theta[kMean]);
    }
    noise_->density_at(values)(noise_theta(theta).data(), values.data());
    return values;
  }

  Doubles log_density(const Steps& steps, const double* theta) const override {
    Doubles values = log_kernel(steps, theta);
    if (std::isinf(support().lower) && std::isinf(support().upper)) return values;
    const Doubles own = noise_theta(theta);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double centre = expected(steps.from[i], theta);
      const std::array<double, 2> edges{support().lower - centre, support().upper - centre};
      double log_mass = 0;
      noise_->log_masses(edges.data(), 1, own.data(), &log_mass);
      values[i] = log_mass > -kEndless ? values[i] - log_mass : -kEndless;
    }
    return values;
  }

  std::vector<Spread> locate(const Doubles& from, const double* theta,
                             std::vector<Spread> /*guesses*/) const override {
    const double scale = std::min(noise_scale(theta), support().upper - support().lower);
    std::vector<Spread> spreads(from.size());
    for (std::size_t i = 0; i < from.size(); ++i) {
      spreads[i] = {std::clamp(expected(from[i], theta), support().lower, support().upper), scale};
    }
    return spreads;
  }

  Reach reach(double /*from*/, Spread spread, const double* theta, double log_p) const override {
    const Doubles own = noise_theta(theta);
    return {-noise_->quantile(log_p, own.data(), Side::kLower) / spread.scale,
            noise_->quantile(log_p, own.data(), Side::kUpper) / spread.scale};
  }

  void add_kinks(double from, const double* theta, Doubles& places) const override {
    for (const double kink : noise_->kinks(noise_theta(theta).data())) {
      places.push_back(expected(from, theta) + kink);
    }
  }

 private:
  Doubles noise_theta(const double* theta) const {
    Doubles own(theta + kShape, theta + kShape + noise_->traits().parameters - 2);
    own.insert(own.end(), {0, theta[kScale]});
    return own;
  }

  double noise_scale(const double* theta) const {
    const Doubles own = noise_theta(theta);
    const auto quartile = [&](Side side) {
      return noise_->quantile(-2 * kLogTwo, own.data(), side);
    };
    return (quartile(Side::kUpper) - quartile(Side::kLower)) / kNormalIqr;
  }

  FamilyPointer noise_;
};

}  // namespace

TransitionPointer autoregression(FamilyPointer noise, Support support) {
  return std::make_shared<Autoregression>(std::move(noise), std::move(support));
}

}  // namespace sanov::chain
