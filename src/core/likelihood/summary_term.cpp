#include "summary_term.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "../quadrature/place.h"
#include "../quadrature/tails.h"
#include "moment_law.h"
#include "nearest.h"
#include "order_gates.h"
#include "spread.h"

namespace sanov {
namespace {

// Roughly how many times a projection visits each value of the statistic, and how many projections
// it takes to find a centre.
constexpr Index kPasses = 20;
constexpr Index kCentres = 4;

Sums followed_by(const Sums& facts, const Sums& gates) {
  Sums all = gates;
  all.statistic = join({facts.statistic, gates.statistic});
  all.lower.insert(all.lower.begin(), facts.lower.begin(), facts.lower.end());
  all.upper.insert(all.upper.begin(), facts.upper.begin(), facts.upper.end());
  return all;
}

// Gates hold a type in place, and then even a normal's tail can be tilted flat, so that the least
// divergence has a vanishing mass at infinity. Heavier tails are cut when the nodes are laid.
void cut_light_tails(Sums& sums, const Summary& summary, const Family& family) {
  const Support& support = family.traits().support;
  if (!summary.mean || !summary.sd || !support.is_dense()) return;
  const Interval range{std::max(support.lower, sums.range.lower),
                       std::min(support.upper, sums.range.upper)};
  for (const Side side : kSides) {
    if (std::isinf(range[side]) &&
        tail_growth(family, sums, range, rough_place(summary), side) != Growth::kFaster) {
      sums.range[side] =
          (*summary.mean)[side] + outward(side) * farthest_from_mean(summary, support);
    }
  }
}

// The steps of the facts' sums, and then one observation for each gate.
Matrix steps_of(const Sums& facts, const Sums& all, Space space, const Layout& layout) {
  const Index size = length(facts.lower);
  const Index gates = length(all.lower) - size;
  Matrix own;
  if (size > 0 && space == Space::kPoints) {
    const std::vector<double> values = facts.values_at(layout.nodes->points());
    own = lattice_steps(MatrixView(values.data(), length(values) / size, size));
  } else if (size > 0) {
    own = node_sums(facts, space, *layout.nodes, layout.place).steps;
  }
  Matrix steps = Matrix::Zero(own.rows() + gates, size + gates);
  steps.topLeftCorner(own.rows(), size) = own;
  steps.bottomRightCorner(gates, gates).setIdentity();
  return steps;
}

class SummaryTerm final : public Term {
 public:
  SummaryTerm(FamilyPointer family, const Summary& summary, const Sums& facts,
              const double* reference, const Settings& settings, Monitor& monitor)
      : family_(std::move(family)),
        settings_(settings),
        monitor_(monitor),
        traits_(summary_traits(summary, *family_)) {
    const Support& support = family_->traits().support;
    Sums all = facts;
    if (!summary.order.empty()) {
      all = followed_by(facts, gates_.emplace(summary, support).sums);
      all.statistic.landmarks.push_back(
          landmarks_of(rough_place(summary), {support.lower, support.upper}));
      cut_light_tails(all, summary, *family_);
    }
    Layout layout = lay_nodes(family_, all, reference);
    sums_ = {all, space_of(support), steps_of(facts, all, space_of(support), layout),
             events_of(facts)};
    if (gates_) {
      if (support.is_dense()) sums_.events.is_event.assign(facts.lower.size(), 1);
      sums_.events.is_event.resize(all.lower.size(), 0);
      sums_.events.blur.conservativeResize(length(all.lower));
      sums_.events.blur.tail(gates_->blur.size()) = gates_->blur;
    }
    nodes_ = std::move(layout.nodes);
    is_possible_ = all.lower.empty() ||
                   reach_sums(sums_, *nodes_, nullptr, monitor).kind == Reach::Kind::kInside;
    if (summary.sd && !summary.mean) {
      spread_.emplace(family_, gates_ ? gates_->widened : summary, sums_, layout.place);
      sums_ = spread_->sums_about(layout.place.centre);
      if (settings.saddlepoint && all.lower.empty() && !gates_)
        law_ = MomentLaw::of_variance(family_, summary.n, summary.variance());
    }
    traits_.is_thread_safe = traits_.is_thread_safe && all.statistic.is_thread_safe;
    traits_.modes = traits_.is_thread_safe ? Modes::kFew : Modes::kAny;
    traits_.has_levels = settings.saddlepoint && !law_ && sums_.has_free_extreme();
    traits_.cost =
        (spread_ ? kCentres : 1) * kPasses * length(nodes_->points()) * (1 + length(sums_.lower));
  }

  const TermTraits& traits() const override { return traits_; }

  std::unique_ptr<Evaluator> evaluator(int level) const override {
    return std::make_unique<SummaryEvaluator>(*this, level);
  }

  std::vector<double> searched() const {
    return is_possible_ ? std::vector<double>() : nodes_->points();
  }

 private:
  class SummaryEvaluator final : public Evaluator {
   public:
    SummaryEvaluator(const SummaryTerm& term, int level)
        : term_(term), projector_(term.sums_, *term.nodes_, term.settings_, level, term.monitor_) {
      if (term.gates_) order_.emplace(*term.gates_, *term.family_, term.settings_.saddlepoint);
    }

    Outcome operator()(const double* theta, Effort effort, bool turning) override {
      if (!term_.is_possible_) return {Status::kInfeasible};
      if (term_.law_)
        return term_.law_->complete((*term_.spread_)(projector_, theta, effort, false), theta);
      const Outcome outcome =
          term_.spread_ ? (*term_.spread_)(projector_, theta, effort, term_.settings_.saddlepoint)
                        : projector_(theta, effort, turning);
      return order_ && is_solved(outcome.status) ? (*order_)(outcome, projector_, theta) : outcome;
    }

   private:
    const SummaryTerm& term_;
    NodeProjector projector_;
    std::optional<OrderCorrection> order_;
  };

  FamilyPointer family_;
  Settings settings_;
  Monitor& monitor_;
  TermTraits traits_;
  std::optional<OrderGates> gates_;
  std::optional<Spread> spread_;
  std::optional<MomentLaw> law_;
  NodeSums sums_;
  std::unique_ptr<Nodes> nodes_;
  bool is_possible_;
};

}  // namespace

MeansTerm summary_term(const FamilyPointer& family, const Summary& summary, const Sums& facts,
                       const double* reference, const Settings& settings, Monitor& monitor) {
  const auto term =
      std::make_shared<SummaryTerm>(family, summary, facts, reference, settings, monitor);
  return {term, term->searched()};
}

}  // namespace sanov
