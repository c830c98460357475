#include <array>
#include <utility>

#include "built_in.h"
#include "restricted.h"

namespace sanov {
namespace {

Traits truncated_traits(const Traits& traits, double lower, double upper) {
  Support support = traits.support;
  support.lower = std::max(support.lower, support.is_whole ? std::ceil(lower) : lower);
  support.upper = std::min(support.upper, support.is_whole ? std::floor(upper) : upper);
  // An exponential family is still one when truncated. Others may gain modes.
  return traits.confined_to(std::move(support));
}

class Truncated final : public BuiltIn {
 public:
  Truncated(FamilyPointer family, double lower, double upper)
      : BuiltIn(truncated_traits(family->traits(), lower, upper)),
        family_(std::move(family)),
        ends_{traits().support.lower - (traits().support.is_whole ? 1 : 0),
              traits().support.upper} {}

  LogDensity density_at(const std::vector<double>& points) const override {
    std::vector<double> mask(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) mask[i] = holds(points[i]) ? 0 : -kEndless;
    return [family = family_, ends = ends_, density = family_->density_at(points), mask](
               const double* theta, double* out) {
      density(theta, out);
      fill(mask.size(), out,
           [out, mask = mask.data(), shift = log_factor(*family, ends, theta)](std::size_t i) {
             return out[i] + mask[i] + shift;
           });
    };
  }

  double log_tail(double x, const double* theta, Side side) const override {
    const std::array<double, 3> edges{ends_[0], std::clamp(x, ends_[0], ends_[1]), ends_[1]};
    std::array<double, 2> masses{};
    family_->log_masses(edges.data(), masses.size(), theta, masses.data());
    const double own = masses[side == Side::kLower ? 0 : 1];
    const double other = masses[side == Side::kLower ? 1 : 0];
    return own == -kEndless ? own : -log_sum(0, other - own);
  }

  void log_masses(const double* edges, std::size_t cells, const double* theta,
                  double* out) const override {
    std::vector<double> inside(edges, edges + cells + 1);
    for (double& edge : inside) edge = std::clamp(edge, ends_[0], ends_[1]);
    family_->log_masses(inside.data(), cells, theta, out);
    add_constant(cells, out, log_factor(*family_, ends_, theta));
  }

  double quantile(double log_p, const double* theta, Side side) const override {
    const double log_mass = -log_factor(*family_, ends_, theta);
    if (log_mass == kEndless) return std::isfinite(ends_[0]) ? traits().support.lower : ends_[1];
    const double log_rest = log_complement(log_p);
    const double below = log_sum(family_->log_tail(ends_[0], theta, Side::kLower),
                                 log_mass + (side == Side::kLower ? log_p : log_rest));
    const double above = log_sum(family_->log_tail(ends_[1], theta, Side::kUpper),
                                 log_mass + (side == Side::kLower ? log_rest : log_p));
    const double x = below <= above ? family_->quantile(below, theta, Side::kLower)
                                    : family_->quantile(above, theta, Side::kUpper);
    return std::clamp(x, traits().support.lower, traits().support.upper);
  }

  // The family's own serve if the range holds much of its bulk. Otherwise they are quantiles.
  std::vector<double> landmarks(const double* theta) const override {
    std::vector<double> marks = family_->landmarks(theta);
    const std::size_t all = marks.size();
    marks = inside(std::move(marks));
    return 2 * marks.size() > all ? marks : BuiltIn::landmarks(theta);
  }

  std::vector<double> kinks(const double* theta) const override {
    return inside(family_->kinks(theta));
  }

  void sufficient_statistics(double x, double* out) const override {
    family_->sufficient_statistics(x, out);
  }

  std::vector<double> guess(double mean, double sd) const override {
    return family_->guess(mean, sd);
  }

 private:
  using Ends = std::array<double, 2>;

  // What renormalises the family on the range.
  static double log_factor(const Family& family, const Ends& ends, const double* theta) {
    double log_mass = 0;
    family.log_masses(ends.data(), 1, theta, &log_mass);
    return log_mass == -kEndless ? log_mass : -log_mass;
  }

  bool holds(double x) const { return x >= traits().support.lower && x <= traits().support.upper; }

  std::vector<double> inside(std::vector<double> x) const {
    x.erase(std::remove_if(x.begin(), x.end(), [this](double at) { return !holds(at); }), x.end());
    return x;
  }

  FamilyPointer family_;
  Ends ends_;  // The range is the cell between them, which leaves out the first.
};

}  // namespace

FamilyPointer truncated(FamilyPointer family, double lower, double upper) {
  const Support& support = family->traits().support;
  if (lower <= support.lower && upper >= support.upper) return family;
  return std::make_shared<Truncated>(std::move(family), lower, upper);
}

}  // namespace sanov
