#include "order_term.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "../family/special.h"

namespace sanov {
namespace {

// The width given to a cell that is a single point: nothing beside any other cell.
constexpr double kLogPointWidth = -200;

// A distribution function costs about as much as this many cells of a projection.
constexpr Index kCostOfEdge = 20;

// Between the ranks before and after cell `gap` of those that they make.
double gap_at(const Vector& ranks, Index gap, double n) {
  return (gap < ranks.size() ? ranks[gap] : n + 1) - (gap > 0 ? ranks[gap - 1] : 0);
}

class OrderEvaluator final : public Evaluator {
 public:
  OrderEvaluator(const OrderCells& cells, const Family& family, bool has_log_term)
      : cells_(cells), family_(family), divergence_(cells.loose_gates()), log_mass_(cells.size()) {
    if (has_log_term) likelihood_.emplace(cells, family);
  }

  Outcome operator()(const double* theta, Effort /*effort*/, bool /*turning*/) override {
    family_.log_masses(cells_.edges.data(), log_mass_.size(), theta, log_mass_.data());
    Outcome outcome = divergence_(log_mass_);
    if (likelihood_ && is_solved(outcome.status)) {
      outcome.log_term = cells_.n * outcome.divergence;
      likelihood_->add_to(outcome, log_mass_, theta);
    }
    return outcome;
  }

 private:
  const OrderCells& cells_;
  const Family& family_;
  OrderDivergence divergence_;
  std::optional<OrderLikelihood> likelihood_;
  Vector log_mass_;
};

class OrderTerm final : public Term {
 public:
  OrderTerm(FamilyPointer family, const Summary& summary, bool has_log_term)
      : family_(std::move(family)),
        cells_(summary, family_->traits().support),
        traits_(summary_traits(summary, *family_)),
        has_log_term_(has_log_term) {
    traits_.cost = kCostOfEdge * cells_.size() + length(family_->traits().support.points);
  }

  const TermTraits& traits() const override { return traits_; }

  std::unique_ptr<Evaluator> evaluator(int /*level*/) const override {
    return std::make_unique<OrderEvaluator>(cells_, *family_, has_log_term_);
  }

 private:
  FamilyPointer family_;
  OrderCells cells_;
  TermTraits traits_;
  bool has_log_term_;
};

}  // namespace

OrderLikelihood::OrderLikelihood(const OrderCells& cells, const Family& family) : cells_(cells) {
  std::vector<double> places;
  Indices from;
  Indices to;
  double counted_points = 0;
  for (const PlacedFigure& figure : cells.figures) {
    if (figure.is_point && (points_.empty() || points_.back() != figure.from)) {
      points_.push_back(figure.from);
      if (cells.is_dense) {
        places.push_back(cells.edges[figure.from]);
      } else {
        places.insert(places.end(), {figure.neighbours.lower, figure.neighbours.upper});
      }
    }
    if (figure.ranks.repeats) continue;
    if (figure.is_point && (from.empty() || from.back() != figure.from || to.back() != figure.to)) {
      ++counted_points;
    }
    from.push_back(figure.from);
    to.push_back(figure.to);
  }
  if (!places.empty()) density_ = family.density_at(places);
  densities_.resize(places.size());
  const bool is_plain = counted_points == static_cast<double>(cells.figures.size());
  for (const Vector& ranks : cells.ranks) {
    double constant = log_gamma(cells.n + 1) - (is_plain ? 0 : counted_points * kLogPointWidth);
    for (Index gap = 0; gap <= ranks.size(); ++gap)
      constant -= log_gamma(gap_at(ranks, gap, cells.n));
    constants_.push_back(constant);
    if (!is_plain) probabilities_.emplace_back(cells.n, ranks, from, to, cells.size());
  }
}

void OrderLikelihood::find_point_densities(const double* theta) {
  if (points_.empty()) return;
  density_(theta, densities_.data());
  if (cells_.is_dense) return;
  // A quantile falls between two points if the count below is just right, which has a chance like
  // that of a cell of mass 1 / n, and if both points were observed.
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const double nearby = log_sum(densities_[2 * i], densities_[2 * i + 1]) - kLogTwo;
    densities_[i] = nearby - log_sum(nearby + std::log(cells_.n), 0);
  }
}

double OrderLikelihood::at_ranks(std::size_t rule, const Vector& log_mass) {
  const PlacedFigure& first = cells_.figures.front();
  const PlacedFigure& last = cells_.figures.back();
  if (first.share == 0 && last.share == 1 && !first.is_point && last.to == first.from + 1)
    return cells_.n * log_mass[first.from];  // One cell holds the whole sample.
  if (!probabilities_.empty())
    return constants_[rule] + probabilities_[rule].log_probability(widened_);
  // The density at each figure, times powers of the masses between them.
  const Vector& ranks = cells_.ranks[rule];
  double sum = constants_[rule];
  for (Index gap = 0; gap <= ranks.size(); ++gap) {
    const double between = gap_at(ranks, gap, cells_.n) - 1;
    if (between > 0) sum += between * log_mass[2 * gap];
    if (gap < ranks.size()) sum += densities_[gap];
  }
  return sum;
}

void OrderLikelihood::add_to(Outcome& outcome, const Vector& log_mass, const double* theta) {
  find_point_densities(theta);
  if (!probabilities_.empty()) {
    widened_ = log_mass;
    for (std::size_t i = 0; i < points_.size(); ++i) {
      widened_[points_[i]] = densities_[i] + kLogPointWidth;
    }
  }
  const double value = at_ranks(0, log_mass);
  outcome.log_term += value;
  bool is_number = value < kInfinity;
  for (std::size_t rule = 1; rule < constants_.size() && std::isfinite(value); ++rule) {
    outcome.by_quartile_rule.at(rule - 1) = at_ranks(rule, log_mass) - value;
    is_number = is_number && outcome.by_quartile_rule.at(rule - 1) < kInfinity;
  }
  if (!is_number) outcome.status = Status::kUnverified;
}

OrderDivergence::OrderDivergence(const Gates& gates) : string_(gates) {
  for (Index cell = 0; cell + 1 < gates.lower.size(); ++cell) {
    if (gates.upper[cell + 1] == 0 || gates.lower[cell] == 1) excluded_.push_back(cell);
  }
}

Outcome OrderDivergence::operator()(const Vector& log_mass) {
  if (log_mass.hasNaN()) return {Status::kUnverified};
  const double divergence = string_.pull(log_mass);
  if (divergence == kInfinity) return {Status::kInfeasible};
  const bool is_on_face = std::any_of(excluded_.begin(), excluded_.end(),
                                      [&](Index cell) { return log_mass[cell] > -kInfinity; });
  return {is_on_face ? Status::kBoundary : Status::kOptimal, std::max(divergence, 0.0)};
}

TermTraits summary_traits(const Summary& summary, const Family& family) {
  TermTraits traits;
  traits.n = summary.n;
  traits.modes = family.traits().modes;
  traits.is_thread_safe = family.traits().is_thread_safe;
  const Place place = rough_place(summary);
  std::vector<double> start = family.guess(place.centre, place.scale);
  if (!start.empty()) traits.starts.push_back(std::move(start));
  return traits;
}

TermPointer order_term(FamilyPointer family, const Summary& summary, bool has_log_term) {
  return std::make_shared<OrderTerm>(std::move(family), summary, has_log_term);
}

}  // namespace sanov
