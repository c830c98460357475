// The generalised beta of the second kind: a, b, p, q. (x / b) ^ a is the odds of a beta with
// shapes p and q. With q = 1 it is the Dagum, and with p = 1 as well it is the log-logistic.
#include "../kernel/kernel.h"
#include "built_in.h"

namespace sanov {
namespace {

// log(1 + exp(t)).
double softplus(double t) { return std::max(t, 0.0) + std::log1p(std::exp(-std::abs(t))); }

// log(exp(s) - 1), its inverse.
double inverse_softplus(double s) { return s + log_complement(-s); }

// values = log(1 + exp(values)), for values that are zero or less.
void softplus_of_negatives(double* values, std::size_t size) {
  kernel().exp(values, static_cast<std::ptrdiff_t>(size), 0);
  kernel().log1p(values, static_cast<std::ptrdiff_t>(size), 1);
}

struct Gb2Parameters {
  // Those beyond `count` are 1.
  Gb2Parameters(const double* theta, int count)
      : a(theta[0]), b(theta[1]), p(count > 2 ? theta[2] : 1), q(count > 3 ? theta[3] : 1) {}

  double log_beta_of_shapes() const { return q == 1 ? -std::log(p) : log_beta(p, q); }

  // At unit scale.
  double log_moment(double k) const {
    if (k >= a * q) return kEndless;
    return log_beta(p + k / a, q - k / a) - log_beta(p, q);
  }

  double a;
  double b;
  double p;
  double q;
};

class Gb2 final : public BuiltIn {
 public:
  explicit Gb2(int count)
      : BuiltIn(built_in_traits(half_line(), 0, count == 2 ? Modes::kOne : Modes::kFew,
                                std::vector<double>(count, 1))) {}

  LogDensity density_at(const std::vector<double>& points) const override {
    return [at = PositivePoints(points), count = traits().parameters](const double* theta,
                                                                      double* out) {
      const Gb2Parameters own(theta, count);
      const auto log_odds = log_power(at, own.a, own.b);
      fill(at.x.size(), out, [=](std::size_t i) { return -std::abs(log_odds(i)); });
      softplus_of_negatives(out, at.x.size());
      fill(at.x.size(), out,
           [=, log_x = at.log_x.data(), mask = at.mask.data(),
            shift = std::log(own.a) - own.log_beta_of_shapes()](std::size_t i) {
             const double t = log_odds(i);
             return mask[i] + shift - log_x[i] + (t < 0 ? own.p : -own.q) * t -
                    (own.p + own.q) * out[i];
           });
      if (count == 2) at.set_at_zero(own.a, -std::log(own.b), out);
    };
  }

  double log_constant(const double* theta) const override {
    return std::log(theta[0]) - read(theta).log_beta_of_shapes();
  }

  double log_tail(double x, const double* theta, Side side) const override {
    if (x <= 0) return log_tail_beyond(Side::kUpper, side);
    const Gb2Parameters own = read(theta);
    const double t = own.a * std::log(x / own.b);
    if (std::abs(t) > kLargestExponent) {
      // The beta's value would underflow, and its tail is a plain power.
      const double shape = t < 0 ? own.p : own.q;
      const double log_p = -shape * std::abs(t) - std::log(shape) - own.log_beta_of_shapes();
      return (t < 0) == (side == Side::kLower) ? log_p : log_complement(log_p);
    }
    if (own.q != 1) {
      return beta_log_tail(own.p, own.q, 1 / (1 + std::exp(-t)), 1 / (1 + std::exp(t)), side);
    }
    const double log_lower = -own.p * softplus(-t);
    return side == Side::kLower ? log_lower : log_complement(log_lower);
  }

  // With q = 1 the lower tail keeps its digits at both ends, and can be taken a vector at a time.
  void log_masses(const double* edges, std::size_t cells, const double* theta,
                  double* out) const override {
    const Gb2Parameters own = read(theta);
    constexpr std::size_t kBlock = 32;
    std::array<double, kBlock + 1> log_odds{};
    std::array<double, kBlock + 1> log_lower{};
    for (std::size_t first = 0; first < cells; first += kBlock) {
      const std::size_t size = std::min(kBlock, cells - first);
      bool is_plain = own.q == 1;
      for (std::size_t i = 0; i <= size && is_plain; ++i) {
        log_odds[i] = own.a * std::log(std::max(edges[first + i], 0.0) / own.b);
        log_lower[i] = -std::min(std::abs(log_odds[i]), kLargestExponent);
        is_plain = log_odds[i] < kLargestExponent / 2 || edges[first + i] == kEndless;
      }
      if (!is_plain) {
        Family::log_masses(edges + first, size, theta, out + first);
        continue;
      }
      softplus_of_negatives(log_lower.data(), size + 1);
      for (std::size_t i = 0; i <= size; ++i)
        log_lower[i] = own.p * (std::min(log_odds[i], 0.0) - log_lower[i]);
      for (std::size_t i = 0; i < size; ++i)
        out[first + i] = log_difference(log_lower[i + 1], log_lower[i]);
    }
  }

  double quantile(double log_p, const double* theta, Side side) const override {
    const Gb2Parameters own = read(theta);
    if (own.q != 1 || (side == Side::kUpper && log_p < -kLargestExponent)) {
      return Family::quantile(log_p, theta, side);
    }
    const double log_lower = side == Side::kLower ? log_p : log_complement(log_p);
    return own.b * std::exp(-inverse_softplus(-log_lower / own.p) / own.a);
  }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    const Gb2Parameters own = read(theta);
    return moments_from_logs(std::log(own.b), own.log_moment(1), own.log_moment(2));
  }

  std::optional<double> gini(const double* theta) const override {
    const Gb2Parameters own = read(theta);
    if (own.a * own.q <= 1) return 1;
    if (own.q != 1) return {};
    return std::expm1(log_beta(own.p, 1 / own.a) - log_beta(2 * own.p, 1 / own.a));
  }

  // The log-logistic that is nearest to a lognormal.
  std::vector<double> guess(double mean, double sd) const override {
    if (!(mean > 0)) return {};
    constexpr double kLogitsPerScore = 1.7;
    const MeanAndSd of_log = moments_of_log(mean, sd);
    std::vector<double> theta(traits().parameters, 1);
    theta[0] = kLogitsPerScore / of_log.sd;
    theta[1] = std::exp(of_log.mean);
    return theta;
  }

 private:
  Gb2Parameters read(const double* theta) const { return {theta, traits().parameters}; }

  // The odds are a ratio of gammas, each of which takes a part of the score. A tail is a power.
  double landmark(const Score& score, const double* theta) const override {
    const Gb2Parameters own = read(theta);
    if (own.q == 1) return quantile(score.log_p, theta, score.side);
    const double total = own.p + own.q;
    const double first = rough_gamma_quantile(own.p, as_score(score.z * std::sqrt(own.q / total)));
    const double second =
        rough_gamma_quantile(own.q, as_score(-score.z * std::sqrt(own.p / total)));
    const bool is_lower = score.side == Side::kLower;
    const double shape = is_lower ? own.p : own.q;
    const double by_power = (score.log_p + std::log(shape) + own.log_beta_of_shapes()) / shape;
    const bool is_power = by_power < -std::log(total);
    const double log_odds = is_power ? (is_lower ? by_power : -by_power) : std::log(first / second);
    return own.b * std::exp(log_odds / own.a);
  }
};

}  // namespace

FamilyPointer make_loglogistic(const ParameterNames& /*names*/) { return std::make_shared<Gb2>(2); }
FamilyPointer make_dagum(const ParameterNames& /*names*/) { return std::make_shared<Gb2>(3); }
FamilyPointer make_gb2(const ParameterNames& /*names*/) { return std::make_shared<Gb2>(4); }

}  // namespace sanov
