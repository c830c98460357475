#include <utility>

#include "built_in.h"
#include "mixture.h"

namespace sanov {
namespace {

// A first guess of the extra mass.
constexpr double kGuessedZero = 0.2;

Traits inflated_traits(const Traits& family) {
  Traits traits;
  traits.parameters = family.parameters + 1;
  traits.support = {0, family.support.upper, !family.support.is_dense(), {}};
  traits.modes = std::max(family.modes, Modes::kFew);
  traits.heaviest_tails = family.heaviest_tails;
  traits.heaviest_tails.push_back(kGuessedZero);
  return traits;
}

class ZeroInflated final : public Family {
 public:
  explicit ZeroInflated(FamilyPointer family)
      : family_(std::move(family)),
        traits_(inflated_traits(family_->traits())),
        last_(family_->traits().parameters) {}

  const Traits& traits() const override { return traits_; }

  LogDensity density_at(const std::vector<double>& points) const override {
    return [density = family_->density_at(points), zeros = PositivePoints(points).zeros,
            size = points.size(), last = last_,
            is_whole = traits_.support.is_whole](const double* theta, double* out) {
      density(theta, out);
      add_constant(size, out, std::log1p(-theta[last]));
      const double log_zero = std::log(theta[last]);
      for (const std::size_t i : zeros) out[i] = is_whole ? log_sum(out[i], log_zero) : log_zero;
    };
  }

  double log_tail(double x, const double* theta, Side side) const override {
    if (!is_past_zero(x)) return log_tail_beyond(Side::kUpper, side);
    const double rest = std::log1p(-theta[last_]) + family_->log_tail(x, theta, side);
    return side == Side::kUpper ? rest : std::min(log_sum(rest, std::log(theta[last_])), 0.0);
  }

  void log_masses(const double* edges, std::size_t cells, const double* theta,
                  double* out) const override {
    family_->log_masses(edges, cells, theta, out);
    add_constant(cells, out, std::log1p(-theta[last_]));
    for (std::size_t i = 0; i < cells; ++i) {
      if (is_past_zero(edges[i + 1]) && !is_past_zero(edges[i]))
        out[i] = log_sum(out[i], std::log(theta[last_]));
    }
  }

  double quantile(double log_p, const double* theta, Side side) const override {
    const double log_upper =
        (side == Side::kUpper ? log_p : log_complement(log_p)) - std::log1p(-theta[last_]);
    return log_upper < 0 ? family_->quantile(log_upper, theta, Side::kUpper) : 0;
  }

  std::vector<double> landmarks(const double* theta) const override {
    std::vector<double> marks = family_->landmarks(theta);
    if (traits_.support.is_whole && (marks.empty() || marks.front() > 0))
      marks.insert(marks.begin(), 0);
    return marks;
  }

  std::vector<double> kinks(const double* theta) const override {
    std::vector<double> all = family_->kinks(theta);
    const Support& support = family_->traits().support;
    if (support.is_whole) all.push_back(0.5);
    if (support.lower > 0) all.push_back(support.lower - (support.is_whole ? 0.5 : 0));
    return all;
  }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    const std::optional<MeanAndSd> rest = family_->moments(theta);
    if (!rest) return {};
    return mixed_moments({{0, 0}, *rest}, {theta[last_], 1 - theta[last_]});
  }

  std::optional<double> gini(const double* theta) const override {
    const std::optional<double> rest = family_->gini(theta);
    if (!rest) return {};
    return theta[last_] + (1 - theta[last_]) * *rest;
  }

  FamilyPointer beyond_atom() const override {
    return traits_.support.is_whole ? nullptr : family_;
  }

  std::vector<double> guess(double mean, double sd) const override {
    std::vector<double> theta = family_->guess(mean / (1 - kGuessedZero), sd);
    if (!theta.empty()) theta.push_back(kGuessedZero);
    return theta;
  }

 private:
  bool is_past_zero(double edge) const { return traits_.support.is_whole ? edge >= 0 : edge > 0; }

  FamilyPointer family_;
  Traits traits_;
  int last_;
};

}  // namespace

FamilyPointer zero_inflated(FamilyPointer family) {
  return std::make_shared<ZeroInflated>(std::move(family));
}

}  // namespace sanov
