#include "means.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "cells.h"
#include "moment_law.h"
#include "nearest.h"
#include "node_projector.h"

namespace sanov {
namespace {

// A function that has less than this share left beyond the components is one of their combinations.
constexpr double kSpanned = 1e-9;

constexpr double kNormalIqr = 1.349;

// A minimising type that every model shares. The divergence is then its relative entropy.
struct SharedType {
  std::unique_ptr<Nodes> nodes;
  Vector mass;
  Outcome outcome;  // With the divergence less its part that depends on the model.
};

class SharedTypeEvaluator : public Evaluator {
 public:
  explicit SharedTypeEvaluator(const SharedType& type)
      : type_(type), nodes_(type.nodes->copy(0)), log_p_(type.mass.size()) {}

  Outcome operator()(const double* theta, Effort, bool) override {
    Outcome outcome = type_.outcome;
    outcome.divergence += cross_entropy(theta);
    if (std::isnan(outcome.divergence)) return {Status::kUnverified};
    if (!std::isfinite(outcome.divergence)) return {Status::kInfeasible};
    if (outcome.rank > 0) outcome.divergence = std::max(outcome.divergence, 0.0);
    return outcome;
  }

  double cross_entropy(const double* theta) {
    nodes_->log_masses(theta, log_p_.data());
    return -(type_.mass.array() > 0).select(type_.mass.array() * log_p_.array(), 0).sum();
  }

 private:
  const SharedType& type_;
  std::unique_ptr<Nodes> nodes_;
  Vector log_p_;
};

class Impossible : public Evaluator {
  Outcome operator()(const double*, Effort, bool) override { return {Status::kInfeasible}; }
};

class LawEvaluator : public NodeProjector {
 public:
  LawEvaluator(const MomentLaw& law, const NodeSums& sums, const Nodes& nodes,
               const Settings& settings, Monitor& monitor)
      : NodeProjector(sums, nodes, settings, 0, monitor), law_(law) {}

  Outcome operator()(const double* theta, Effort effort, bool turning) override {
    return law_.complete(project(theta, effort, turning), theta);
  }

 private:
  const MomentLaw& law_;
};

class Means : public Term {
 public:
  Means(NodeSums sums, std::unique_ptr<Nodes> nodes, const Settings& settings, Monitor& monitor)
      : sums_(std::move(sums)), nodes_(std::move(nodes)), settings_(settings), monitor_(monitor) {
    const Reach reach = reach_sums(sums_, *nodes_, nullptr, monitor);
    kind_ = reach.kind;
    traits_.n = sums_.n;
    traits_.cost = static_cast<Index>(20 * nodes_->size() * (1 + sums_.statistic.size));
    traits_.is_thread_safe = false;
    traits_.has_levels =
        kind_ == Reach::Kind::kInside && settings.saddlepoint && sums_.has_free_extreme();
    if (kind_ != Reach::Kind::kAtoms) return;
    const VectorView weights(nodes_->weights().data(), reach.atoms.size());
    const double log_weight = reach.atoms.dot(weights.array().log().matrix());
    shared_ = {nodes_->copy(0), reach.atoms, {Status::kOptimal, log_weight}};
    traits_.is_relative = true;
  }

  // What only a family of one variable can say.
  void use_family(const FamilyPointer& pointer, const Layout& layout, const double* reference) {
    const Family& family = *pointer;
    const Traits& traits = family.traits();
    traits_.is_thread_safe = traits.is_thread_safe && sums_.statistic.is_thread_safe;
    // A user's function can be a wave, and log ratios can have the same means at distant members.
    const bool is_tame = traits_.is_thread_safe && sums_.statistic.powers && !shared_;
    traits_.modes = is_tame ? Modes::kFew : Modes::kAny;
    if (kind_ == Reach::Kind::kOutside) return;
    const Place place = layout.has_moments ? layout.place : central_place(layout.place);
    const std::vector<double> guess = family.guess(place.centre, place.scale);
    if (!guess.empty()) traits_.starts = {guess};
    if (kind_ == Reach::Kind::kInside && is_sufficient(family)) {
      share_minimiser(guess.empty() ? reference : guess.data());
    }
    if (!shared_ && settings_.saddlepoint)
      law_ = MomentLaw::of_sums(pointer, sums_, nodes_->points());
    if (law_) traits_.has_levels = false;
    if (shared_) traits_.modes = traits.modes;
    if (shared_) traits_.is_thread_safe = traits.is_thread_safe;
  }

  std::vector<double> searched() const {
    return kind_ == Reach::Kind::kOutside ? nodes_->points() : std::vector<double>();
  }

  const TermTraits& traits() const override { return traits_; }

  std::unique_ptr<Evaluator> evaluator(int level) const override {
    if (kind_ == Reach::Kind::kOutside) return std::make_unique<Impossible>();
    if (shared_) return std::make_unique<SharedTypeEvaluator>(*shared_);
    if (law_) return std::make_unique<LawEvaluator>(*law_, sums_, *nodes_, settings_, monitor_);
    return std::make_unique<NodeProjector>(sums_, *nodes_, settings_, level, monitor_);
  }

  bool cells(const Matrix& thetas, int level, Cells& out) const override {
    if (kind_ != Reach::Kind::kInside) return false;
    NodeProjector projector(sums_, *nodes_, settings_, level, monitor_);
    if (!is_solved(projector(thetas.data(), Effort::kDivergence, true).status)) return false;
    const Problem& problem = projector.problem();
    const Indices kept = which(problem.allowed);
    out = {Network::independent(length(kept)),
           true,
           Vector(length(kept)),
           Matrix(length(kept), thetas.cols()),
           Matrix(length(kept), problem.h.cols()),
           problem.lower,
           problem.upper};
    Vector log_p(problem.observed_cells());
    for (Index value = 0; value < thetas.cols(); ++value) {
      projector.nodes().log_masses(thetas.col(value).data(), log_p.data());
      for (Index i = 0; i < length(kept); ++i) out.log_p(i, value) = log_p[kept[i]];
    }
    for (Index i = 0; i < length(kept); ++i) {
      out.points[i] = projector.nodes().points()[kept[i]];
      out.h.row(i) = problem.h.row(kept[i]);
    }
    return true;
  }

 private:
  // The median and the spread of the type that agrees with the sums and is most even on the nodes.
  Place central_place(Place otherwise) const {
    Vector mass = shared_ ? shared_->mass : Vector();
    if (!shared_) {
      if (sums_.statistic.powers) return otherwise;
      const NodeProblem posed(sums_, *nodes_);
      Vector log_p = Vector::Constant(padded(posed.problem().observed_cells()), -kInfinity);
      log_p.head(posed.problem().observed_cells()).setZero();
      const GeometryCache geometries(posed.problem(), {1e-4}, log_p, monitor_);
      Projector projector(geometries);
      if (!is_solved(projector.solve(log_p, true))) return otherwise;
      mass = projector.mass();
    }
    const auto quantile = [&](double share) {
      Index i = 0;
      for (double below = mass[0]; below < share && i + 1 < mass.size();) below += mass[++i];
      return nodes_->points()[i];
    };
    const double scale = (quantile(0.75) - quantile(0.25)) / kNormalIqr;
    return {quantile(0.5), scale > 0 ? scale : otherwise.scale};
  }

  // Whether the exact means include all of an exponential family's sufficient statistics.
  bool is_sufficient(const Family& family) const {
    const Index count = family.traits().sufficient_statistics;
    if (count == 0) return false;
    const NodeProblem posed(sums_, *nodes_);
    const Problem& problem = posed.problem();
    const Indices cells = which(problem.allowed);
    Matrix values = Matrix::Zero(length(cells), problem.h.cols() + count);
    Vector own(count);
    for (Index i = 0; i < length(cells); ++i) {
      for (Index j = 0; j < problem.h.cols(); ++j) {
        if (problem.lower[j] == problem.upper[j])
          values(i, j) = problem.h(cells[i], j) - problem.lower[j];
      }
      family.sufficient_statistics(nodes_->points()[cells[i]], own.data());
      values.row(i).tail(count) = own.transpose();
    }
    if (!values.allFinite() || length(cells) <= values.cols()) return false;
    // About a typical value, or a far location would make any function look like a constant.
    for (Index j = problem.h.cols(); j < values.cols(); ++j) {
      values.col(j).array() -= static_cast<double>(values(values.rows() / 2, j));
    }
    const Vector novelties = log_novelties(values, row_scales(values), kSpanned);
    const Index rank = (novelties.head(problem.h.cols()).array() > -kInfinity).count();
    return rank >= count && novelties.tail(count).maxCoeff() == -kInfinity;
  }

  // Models that differ by a tilt of the statistic have the same minimiser, and so one log term.
  void share_minimiser(const double* theta) {
    NodeProjector projector(sums_, *nodes_, settings_, 0, monitor_);
    const Outcome outcome = projector(theta, Effort::kFull, true);
    if (!is_solved(outcome.status)) return;
    shared_ = {projector.nodes().copy(0), projector.projector().mass(), outcome};
    shared_->outcome.divergence -= SharedTypeEvaluator(*shared_).cross_entropy(theta);
    shared_->outcome.error = 0;
    shared_->outcome.is_rough = false;
    traits_.has_levels = false;
    traits_.cost = shared_->mass.size();
  }

  NodeSums sums_;
  std::unique_ptr<Nodes> nodes_;
  Settings settings_;
  Monitor& monitor_;
  Reach::Kind kind_;
  std::optional<SharedType> shared_;
  std::optional<MomentLaw> law_;
  TermTraits traits_;
};

}  // namespace

MeansTerm means_term(const FamilyPointer& family, const Sums& sums, const double* reference,
                     const Settings& settings, Monitor& monitor) {
  const Support& support = family->traits().support;
  // A single sum that stays in the family has its closed form.
  const bool has_law =
      family->traits().holds_sums && sums.statistic.powers && sums.statistic.size == 1;
  Sums listed = sums;
  const bool is_countable =
      settings.saddlepoint && !has_law && list_counts(listed, support, monitor);
  Layout layout = lay_nodes(family, listed, reference);
  NodeSums known = node_sums(listed, space_of(support), *layout.nodes, layout.place);
  known.events.is_countable = is_countable;
  const auto term =
      std::make_shared<Means>(std::move(known), std::move(layout.nodes), settings, monitor);
  term->use_family(family, layout, reference);
  return {term, term->searched()};
}

MeansTerm region_means_term(std::unique_ptr<Nodes> nodes, const Sums& sums,
                            const Settings& settings, Monitor& monitor) {
  NodeSums known = node_sums(sums, Space::kRegion, *nodes, {});
  const auto term = std::make_shared<Means>(std::move(known), std::move(nodes), settings, monitor);
  return {term, term->searched()};
}

}  // namespace sanov
