#include "quartile_width.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "../family/special.h"
#include "order_term.h"
#include "summary_conflicts.h"

namespace sanov {
namespace {

// A quartile's standard error is about the IQR over the root of n. The lower one takes this many
// places within that at the first level, and a rounded width this many.
constexpr double kPlacesPerError = 3;
constexpr double kWidthsPerError = 3;
constexpr double kMostWidths = 16;

// The sum stops where the likelihood has fallen by this much.
constexpr double kNegligibleFall = 12;

// A sum that needs more places than this is for a model far wider than the sample. It takes longer
// strides, which are still short beside its peak.
constexpr Index kMostPlaces = 48;

constexpr std::size_t kMostKeptTerms = 4096;

Summary with_quartiles(Summary summary, const Interval& lower, const Interval& upper) {
  summary.order.push_back({0.25, lower});
  summary.order.push_back({0.75, upper});
  for (std::size_t i = summary.order.size() - 2; i < summary.order.size(); ++i) {
    for (std::size_t j = i; j > 0 && summary.order[j].share < summary.order[j - 1].share; --j)
      std::swap(summary.order[j], summary.order[j - 1]);
  }
  return summary;
}

class WidthTerm final : public Term {
 public:
  WidthTerm(const Family& family, const Summary& summary, const Interval& width,
            SummaryTermMaker make, bool has_log_term)
      : family_(family),
        summary_(summary),
        width_(width),
        make_(std::move(make)),
        has_log_term_(has_log_term) {
    const Interval first = room(middle(width));
    const double guess = std::isfinite(first.upper - first.lower)
                             ? middle(first)
                             : std::clamp(middle(width), first.lower, first.upper);
    const double upper = guess + middle(width);
    traits_ = summary_traits(with_quartiles(summary, {guess, guess}, {upper, upper}), family);
    traits_.has_levels = true;
    // A mean may be many IQRs from zero because the spread is small, or because the tail is long.
    if (summary.mean || summary.sd) traits_.modes = std::max(traits_.modes, Modes::kFew);
    traits_.cost *= kMostPlaces;
  }

  const TermTraits& traits() const override { return traits_; }
  std::unique_ptr<Evaluator> evaluator(int level) const override;

 private:
  friend class WidthSum;
  friend class WidthEvaluator;

  // Where the lower quartile can lie.
  Interval room(double width) const {
    const Support& support = family_.traits().support;
    Interval room{support.lower, support.upper - width};
    for (const auto& [share, value] : summary_.order) {
      if (share < 0.75) room.lower = std::max(room.lower, value.lower - (share < 0.25 ? 0 : width));
      if (share > 0.25) room.upper = std::min(room.upper, value.upper - (share < 0.75 ? 0 : width));
    }
    if (summary_.mean && summary_.order.empty()) {
      // The quartiles of any but a very wild sample are this near to its mean.
      const double reach = summary_.n * width;
      room = {std::max(room.lower, summary_.mean->lower - reach),
              std::min(room.upper, summary_.mean->upper + reach)};
    }
    return room;
  }

  const Family& family_;
  Summary summary_;
  Interval width_;
  SummaryTermMaker make_;
  bool has_log_term_;
  TermTraits traits_;
};

// The sum for one exact width, by the midpoint rule. Each place keeps its term for the next value.
class WidthSum {
 public:
  WidthSum(const WidthTerm& term, double width, int level)
      : term_(term),
        width_(width),
        level_(level),
        room_(term.room(width)),
        floor_(term.family_.traits().support.lower) {
    step_ = std::ldexp(width / (kPlacesPerError * std::sqrt(term.summary_.n)), -level);
    const Interval ends{coordinate(room_.lower), coordinate(room_.upper)};
    origin_ = std::isfinite(ends.upper) ? ends.upper : std::isfinite(ends.lower) ? ends.lower : 0;
    const double span = ends.upper - ends.lower;
    if (span > 0 && span < kInfinity) step_ = span / std::ceil(span / step_);
  }

  // Adds to the `total`, whose log term holds the log likelihood for now.
  void add(const double* theta, Effort effort, double log_weight, Outcome& total) {
    if (!(room_.lower < room_.upper)) return;
    if (places_.size() > kMostKeptTerms) places_.clear();
    theta_ = theta;
    effort_ = effort;
    seen_.clear();
    const double top = climb();
    const double least = height(top) - kNegligibleFall;
    if (!(least > -kInfinity)) return add_place(top, 0, total);
    double stride = 1;
    const auto reach = static_cast<double>(kMostPlaces << level_);
    while (height(top - reach * stride) > least || height(top + reach * stride) > least)
      stride *= 2;
    for (const double direction : {-stride, stride}) {
      for (double place = direction < 0 ? top : top + stride; height(place) > least;
           place += direction) {
        add_place(place, log_weight + std::log(stride * step_), total);
      }
    }
  }

 private:
  struct Placed {
    TermPointer term;
    std::unique_ptr<Evaluator> evaluator;
  };

  // Near the lower end of the support a quartile's error shrinks with its distance from there, so
  // the places are even in a coordinate that becomes the log of that distance.
  double coordinate(double x) const {
    return std::isinf(floor_) ? x : x + width_ * log_complement((floor_ - x) / width_);
  }

  double value_at(double place) const {
    const double along = origin_ + (place + 0.5) * step_;
    return std::isinf(floor_) ? along : floor_ + width_ * log_sum((along - floor_) / width_, 0);
  }

  double log_slope(double place) const {
    return log_complement((floor_ - value_at(place)) / width_);
  }

  double place_near(double x) const {
    const double margin = std::min(step_, room_.upper - room_.lower) / 4;
    x = std::clamp(x, room_.lower + margin, room_.upper - margin);
    return std::floor((coordinate(x) - origin_) / step_);
  }

  // From where the model has its quartiles, or else from the middle of the room.
  double climb() {
    const Family& family = term_.family_;
    const double lower = family.quantile(-2 * kLogTwo, theta_, Side::kLower);
    const double upper = family.quantile(-2 * kLogTwo, theta_, Side::kUpper);
    const double centre = upper > lower ? lower + (upper - lower - width_) / 4 : lower;
    double top = place_near(std::isfinite(centre) ? centre : 0);
    if (const auto& mean = term_.summary_.mean) {
      const double other = place_near(middle(*mean) - width_ / 2);
      if (height(other) > height(top)) top = other;
    }
    if (height(top) == -kInfinity && room_.upper - room_.lower < kInfinity)
      top = place_near(middle(room_));
    for (double jump = 1; jump >= 1;) {
      const double next = height(top + jump) > height(top) ? top + jump : top - jump;
      const bool is_higher = height(next) > height(top);
      if (is_higher) top = next;
      jump *= is_higher ? 2 : 0.5;
    }
    return top;
  }

  const Outcome& outcome(double place) {
    const auto [entry, is_new] = seen_.try_emplace(place, Outcome{Status::kInfeasible});
    const double lower = value_at(place);
    if (!is_new || !room_.holds(lower) || !(lower + width_ > lower)) return entry->second;
    const auto [placed, is_unmade] = places_.try_emplace(place);
    if (is_unmade) {
      const double upper = lower + width_;
      const Summary whole = with_quartiles(term_.summary_, {lower, lower}, {upper, upper});
      const Support& support = term_.family_.traits().support;
      if (!find_conflict(whole, {support.lower, support.upper})) {
        placed->second.term = term_.make_(whole);
        placed->second.evaluator = placed->second.term->evaluator(level_);
      }
    }
    if (placed->second.evaluator)
      entry->second = (*placed->second.evaluator)(theta_, effort_, true);
    return entry->second;
  }

  double height(double place) {
    const Outcome& own = outcome(place);
    if (!is_solved(own.status)) return -kInfinity;
    return own.log_term - term_.summary_.n * own.divergence + log_slope(place);
  }

  void add_place(double place, double log_weight, Outcome& total) {
    const Outcome& own = outcome(place);
    if (own.status == Status::kInfeasible || total.status == Status::kUnverified) return;
    total.status = own.status;
    total.divergence = std::min(total.divergence, own.divergence);
    total.log_term = log_sum(total.log_term, log_weight + height(place));
    total.doubtful = total.doubtful || own.doubtful;
  }

  const WidthTerm& term_;
  double width_;
  int level_;
  Interval room_;
  double floor_;
  double origin_;
  double step_;
  std::map<double, Placed> places_;

  // For the current value.
  const double* theta_ = nullptr;
  Effort effort_ = Effort::kFull;
  std::map<double, Outcome> seen_;
};

class WidthEvaluator final : public Evaluator {
 public:
  WidthEvaluator(const WidthTerm& term, int level) : term_(term) {
    const double span = term.width_.upper - term.width_.lower;
    const double errors = span / middle(term.width_) * std::sqrt(term.summary_.n);
    const int count =
        span > 0
            ? static_cast<int>(std::min(std::ceil(kWidthsPerError * errors), kMostWidths)) << level
            : 1;
    sums_.reserve(count);
    for (int i = 0; i < count; ++i)
      sums_.emplace_back(term, term.width_.lower + span * (i + 0.5) / count, level);
    log_weight_ = span > 0 ? std::log(span / count) : 0;
  }

  Outcome operator()(const double* theta, Effort effort, bool /*turning*/) override {
    Outcome total{Status::kInfeasible, kInfinity, -kInfinity};
    for (WidthSum& sum : sums_) sum.add(theta, effort, log_weight_, total);
    if (!is_solved(total.status)) return {total.status};
    total.log_term = term_.has_log_term_ ? total.log_term + term_.summary_.n * total.divergence : 0;
    return total;
  }

 private:
  const WidthTerm& term_;
  std::vector<WidthSum> sums_;
  double log_weight_;
};

std::unique_ptr<Evaluator> WidthTerm::evaluator(int level) const {
  return std::make_unique<WidthEvaluator>(*this, level);
}

}  // namespace

TermPointer quartile_width_term(const Family& family, const Summary& summary, const Interval& width,
                                SummaryTermMaker make, bool has_log_term) {
  return std::make_shared<WidthTerm>(family, summary, width, std::move(make), has_log_term);
}

}  // namespace sanov
