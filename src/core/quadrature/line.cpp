#include "line.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "atom.h"
#include "rule.h"

namespace sanov {
namespace {

// Panels up to this many times as wide as a model's own still see it, and then measure their error.
constexpr double kWidestPanel = 5;

// A last panel that is under this share of the way to the median has closed in on a pole.
constexpr double kAtPole = 1e-30;

// So many times as far out as the first nodes, a tail that is in fact light has no mass left.
constexpr double kBeyondFirstNodes = 16;

class LineNodes : public Nodes {
 public:
  LineNodes(FamilyPointer family, const Panels& panels, const Tails& tails)
      : family_(std::move(family)), rule_(panels), tails_(tails), middle_(tails.centre) {}

  std::unique_ptr<Nodes> copy(int level) const override {
    auto copy = std::make_unique<LineNodes>(*this);
    copy->rule_.set_level(level);
    copy->density_ = nullptr;
    for (const Side side : kSides) {
      if (!tails_.may_run_off[side] || std::isfinite(farthest_[side]) ||
          std::isfinite(rule_.panels().range()[side]))
        continue;
      const double factor = std::max(kBeyondFirstNodes, std::sqrt(tails_.n));
      copy->farthest_[side] = tails_.centre + factor * (rule_.panels().edge(side) - tails_.centre);
    }
    return copy;
  }

  std::size_t size() const override { return rule_.points().size(); }
  const std::vector<double>& points() const override { return rule_.points(); }
  const std::vector<double>& weights() const override { return rule_.weights(); }

  bool aim(const double* theta) override {
    std::vector<double> bulk = family_->landmarks(theta);
    const double middle = bulk.empty() ? tails_.centre : bulk[bulk.size() / 2];
    // The outermost stretches hold too little mass to matter unless the tails show that they do.
    if (bulk.size() > 5) bulk = {bulk.begin() + 1, bulk.end() - 1};
    const bool is_finer = rule_.resolve(bulk, kWidestPanel);
    kinks_ = family_->kinks(theta);
    median_ = middle;
    if (tails_.is_unbounded.lower || tails_.is_unbounded.upper) middle_ = middle;
    for (const Side side : kSides) {
      if (tails_.is_unbounded[side]) limits_[side] = plausible_limit(theta, side);
    }
    return note(divide() || is_finer);
  }

  bool follow(const std::vector<double>& landmarks, double lower, double upper) override {
    const bool is_finer = rule_.resolve(landmarks, kWidestPanel);
    for (const Side side : kSides) {
      const double limit = Interval{lower, upper}[side];
      if (!tails_.is_unbounded[side])
        limits_[side] = rule_.panels().range().holds(limit) ? limit : Interval()[side];
    }
    if (!tails_.is_unbounded.lower && !tails_.is_unbounded.upper)
      middle_ = landmarks[landmarks.size() / 2];
    return note(divide() || is_finer);
  }

  void log_masses(const double* theta, double* out) override {
    if (!density_) {
      density_ = family_->density_at(points());
      log_weights_ = weights();
      for (double& weight : log_weights_) weight = std::log(weight);
    }
    density_(theta, out);
    for (std::size_t i = 0; i < log_weights_.size(); ++i) out[i] += log_weights_[i];
    for (const Side side : kSides) mend_pole(theta, side, out);
  }

  double error(const double* mass, double noise) override { return rule_.error(mass, noise); }
  bool refine(double tolerance) override {
    const bool is_finer = rule_.refine(tolerance);
    return note(divide() || is_finer);
  }

  bool split_around(const std::vector<std::size_t>& nodes) override {
    return note(rule_.split_around(nodes));
  }

  bool refine_around(const std::vector<std::size_t>& nodes) override {
    bool is_wider = false;
    for (const Side side : kSides) {
      const std::size_t outermost = side == Side::kLower ? 0 : size() - 1;
      if (std::isinf(limits_[side]) || std::count(nodes.begin(), nodes.end(), outermost) == 0)
        continue;
      limits_[side] = between(side, 4);
      is_wider = true;
    }
    const bool is_finer = rule_.refine_around(nodes);
    return note((is_wider && divide()) || is_finer);
  }

 private:
  bool note(bool changed) {
    if (changed) density_ = nullptr;
    return changed;
  }

  double plausible_limit(const double* theta, Side side) const {
    const double limit = family_->quantile(std::log(kImplausible / tails_.n), theta, side);
    const double end = rule_.panels().range()[side];
    if (std::isfinite(end)) {
      return end + 1 / (1 / (limit - end) + 2 / (tails_.centre - end));
    }
    const double shift = std::max(outward(side) * (tails_.centre - middle_), 0.0);
    const double reach = std::hypot(limit - middle_, 2 * (tails_.is_mean ? tails_.n : 1) * shift);
    return middle_ + outward(side) * reach;
  }

  // A `share` of the way from the middle to a limit, or by that factor towards a finite end.
  double between(Side side, double share) const {
    const double end = rule_.panels().range()[side];
    return std::isfinite(end) ? end + (limits_[side] - end) / share
                              : middle_ + share * (limits_[side] - middle_);
  }

  // The minimising type may crowd against a limit, so narrow panels lie just within it.
  bool divide() {
    std::vector<double> breaks = kinks_;
    for (const Side side : kSides) {
      if (std::isinf(limits_[side]) &&
          outward(side) * (rule_.panels().edge(side) - farthest_[side]) > 0)
        limits_[side] = farthest_[side];
      if (std::isfinite(limits_[side]))
        breaks.insert(breaks.end(), {between(side, 0.6), between(side, 0.9)});
    }
    return rule_.divide_at(std::move(breaks), limits_);
  }

  // A pole can hold much of the mass nearer to an end than any double, so the last panel there
  // takes its total from the distribution function.
  void mend_pole(const double* theta, Side side, double* out) const {
    const Panels& panels = rule_.panels();
    const Support& support = family_->traits().support;
    const bool is_lower = side == Side::kLower;
    const double end = is_lower ? support.lower : support.upper;
    const double edge = is_lower ? panels.list().front().to : panels.list().back().from;
    if (support.is_whole || std::isfinite(limits_[side]) || panels.edge(side) != end) return;
    if (!panels.is_closed_in(side) && std::abs(edge - end) > kAtPole * std::abs(median_ - end))
      return;
    const auto count = std::lower_bound(points().begin(), points().end(), edge) - points().begin();
    double* const first = is_lower ? out : out + count;
    double* const last = is_lower ? out + count : out + size();
    const double top = *std::max_element(first, last);
    if (!std::isfinite(top)) return;
    double total = 0;
    for (const double* mass = first; mass < last; ++mass) total += std::exp(*mass - top);
    const double shift = family_->log_tail(edge, theta, side) - top - std::log(total);
    for (double* mass = first; mass < last; ++mass) *mass += shift;
  }

  FamilyPointer family_;
  Rule rule_;
  Tails tails_;
  std::vector<double> kinks_;
  Interval limits_;
  Interval farthest_;   // For tails that may run off.
  double middle_;       // From which the limits are measured.
  double median_ = 0;   // Of the model.
  LogDensity density_;  // Empty after the points have changed.
  std::vector<double> log_weights_;
};

class PointNodes : public Nodes {
 public:
  PointNodes(const Family& family, std::vector<double> points)
      : points_(std::move(points)),
        weights_(points_.size(), 1),
        density_(family.density_at(points_)) {}

  std::unique_ptr<Nodes> copy(int) const override { return std::make_unique<PointNodes>(*this); }
  std::size_t size() const override { return points_.size(); }
  const std::vector<double>& points() const override { return points_; }
  const std::vector<double>& weights() const override { return weights_; }
  bool aim(const double*) override { return false; }
  void log_masses(const double* theta, double* out) override { density_(theta, out); }
  double error(const double*, double) override { return 0; }
  bool refine(double) override { return false; }
  bool refine_around(const std::vector<std::size_t>&) override { return false; }

 private:
  std::vector<double> points_;
  std::vector<double> weights_;
  LogDensity density_;
};

}  // namespace

std::unique_ptr<Nodes> line_nodes(FamilyPointer family, const Panels& panels, const Tails& tails) {
  const FamilyPointer rest = family->beyond_atom();
  if (!rest || panels.range().lower > family->traits().support.lower)
    return std::make_unique<LineNodes>(std::move(family), panels, tails);
  return with_atom(std::move(family), line_nodes(rest, panels, tails));
}

std::unique_ptr<Nodes> point_nodes(const FamilyPointer& family, Interval range) {
  const std::vector<double>& all = family->traits().support.points;
  return std::make_unique<PointNodes>(
      *family, std::vector<double>(std::lower_bound(all.begin(), all.end(), range.lower),
                                   std::upper_bound(all.begin(), all.end(), range.upper)));
}

}  // namespace sanov
