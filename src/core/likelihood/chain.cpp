#include "chain.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cells.h"
#include "chain_solver.h"

namespace sanov::chain {
namespace {

constexpr int kNoLimit = std::numeric_limits<int>::max();
constexpr Accuracy kFullAccuracy{0.02, kNoLimit, 0.005};
constexpr Accuracy kSurveyAccuracy{0.04, 10, 0.04};

// The constant of a sufficient statistic is used at every parameter value, however near the data.
constexpr Accuracy kConstantAccuracy{0.02, kNoLimit, 0};

constexpr Index kSolveCost = 20000;

class PathTerm : public Term {
 public:
  PathTerm(TransitionPointer transition, Steps steps, Doubles weights)
      : transition_(std::move(transition)), steps_(std::move(steps)), weights_(std::move(weights)) {
    traits_.n = std::accumulate(weights_.begin(), weights_.end(), 0.0);
    traits_.cost = length(weights_);
    traits_.is_thread_safe = transition_->is_thread_safe();
    traits_.modes = traits_.is_thread_safe ? Modes::kFew : Modes::kAny;
    traits_.is_relative = true;
  }

  const TermTraits& traits() const override { return traits_; }

  std::unique_ptr<Evaluator> evaluator(int /*level*/) const override {
    return std::make_unique<Own>(*this);
  }

 private:
  class Own : public Evaluator {
   public:
    explicit Own(const PathTerm& term) : term_(term) {}

    Outcome operator()(const double* theta, Effort /*effort*/, bool /*turning*/) override {
      const Doubles values = term_.transition_->log_density(term_.steps_, theta);
      const double sum =
          std::inner_product(values.begin(), values.end(), term_.weights_.begin(), 0.0);
      if (std::isfinite(sum)) return {Status::kOptimal, -sum / term_.traits_.n};
      return {sum == -kInfinity ? Status::kInfeasible : Status::kUnverified};
    }

   private:
    const PathTerm& term_;
  };

  TransitionPointer transition_;
  Steps steps_;
  Doubles weights_;
  TermTraits traits_;
};

class SketchTerm : public Term {
 public:
  SketchTerm(TransitionPointer transition, Sketch sketch, const Examples& examples,
             bool has_log_term, Monitor& monitor)
      : transition_(std::move(transition)),
        sketch_(std::move(sketch)),
        has_log_term_(has_log_term),
        monitor_(monitor) {
    traits_.n = sketch_.n;
    traits_.cost = kSolveCost;
    traits_.modes = transition_->is_thread_safe() ? Modes::kFew : Modes::kAny;
    traits_.is_thread_safe = transition_->is_thread_safe() && sketch_.statistic.is_thread_safe;
    if (find_closed_form(examples)) {
      traits_.cost = TermTraits().cost;
    } else if (examples.anchors.size() > 1) {
      find_closed_form({examples.anchors, {}, examples.anchors[0], examples.anchors[0]});
    }
  }

  const TermTraits& traits() const override { return traits_; }

  std::unique_ptr<Evaluator> evaluator(int /*level*/) const override {
    return std::make_unique<Own>(*this);
  }

  bool cells(const Matrix& thetas, int level, Cells& out) const override;

 private:
  struct Own : Evaluator {
    explicit Own(const SketchTerm& owner)
        : term(owner),
          solver(*owner.transition_, owner.sketch_, [&owner] { owner.monitor_.checkpoint(); }) {}

    Outcome operator()(const double* theta, Effort effort, bool /*turning*/) override {
      if (const auto odds = term.form_ ? term.form_->log_odds(theta) : std::nullopt) {
        Solution solution = term.at_best_;
        solution.distance -= *odds;
        solution.error = 0;
        return term.outcome(solution);
      }
      const bool is_survey = effort == Effort::kSurvey;
      Outcome outcome =
          term.outcome(solver.solve(theta, is_survey ? kSurveyAccuracy : kFullAccuracy));
      outcome.doubtful = is_survey;
      return outcome;
    }

    const SketchTerm& term;
    Solver solver;
  };

  bool find_closed_form(const Examples& examples) {
    const std::optional<Doubles> best =
        likeliest(ClosedForm(*transition_, sketch_, examples.thetas[0]), examples);
    if (!best) return false;
    at_best_ = Own(*this).solver.solve(best->data(), kConstantAccuracy);
    if (at_best_.kind != Solution::Kind::kSolved) return false;
    form_.emplace(*transition_, sketch_, *best);
    traits_.starts = {*best};
    return true;
  }

  // A distance can fall below zero only by its error.
  Outcome outcome(const Solution& solution) const {
    if (solution.kind == Solution::Kind::kInfeasible) return {Status::kInfeasible};
    if (solution.kind == Solution::Kind::kUnverified) return {Status::kUnverified};
    Outcome result{Status::kOptimal, std::max(solution.distance, 0.0) / sketch_.n};
    if (has_log_term_) result.log_term = solution.log_term - std::min(solution.distance, 0.0);
    result.rank = static_cast<Index>(solution.rank);
    result.error = solution.error;
    return result;
  }

  TransitionPointer transition_;
  Sketch sketch_;
  bool has_log_term_;
  Monitor& monitor_;
  TermTraits traits_;
  std::optional<ClosedForm> form_;
  Solution at_best_;
};

// The tests of fit need a true finite chain, but only for its shape. So each step goes to a state.
bool SketchTerm::cells(const Matrix& thetas, int /*level*/, Cells& out) const {
  Own own(*this);
  if (own.solver.solve(thetas.data(), kFullAccuracy).kind != Solution::Kind::kSolved) return false;
  const States& states = own.solver.states();
  const Index size = length(states.x());
  Steps steps;
  Indices from;
  Indices to;
  for (Index i = 0; i < size * size; ++i) {
    from.push_back(i / size);
    to.push_back(i % size);
    steps.add(states.x()[i / size], states.x()[i % size]);
  }
  out.network = Network::chain(size, from, to);
  out.are_nodes = true;
  out.log_p.resize(size * size, thetas.cols());
  for (Index j = 0; j < thetas.cols(); ++j) {
    Doubles values = transition_->log_kernel(steps, &thetas(0, j));
    for (Index i = 0; i < size * size; ++i) values[i] += std::log(states.width(i % size));
    for (Index row = 0; row < size * size; row += size) {
      const double total = std::accumulate(&values[row], &values[row] + size, -kInfinity, log_sum);
      for (Index i = row; i < row + size; ++i)
        out.log_p(i, j) = total > -kInfinity ? values[i] - total : total;
    }
  }
  const Doubles h = sketch_.statistic.values(steps);
  out.h = MatrixView(h.data(), size * size, length(sketch_.lower));
  out.lower = VectorView(sketch_.lower.data(), length(sketch_.lower));
  out.upper = VectorView(sketch_.upper.data(), length(sketch_.upper));
  out.ends.forget = sketch_.forget;
  out.ends.net = Vector::Zero(size);
  out.nearest.resize(size * size);
  for (Index i = 0; i < size * size; ++i) {
    out.nearest[i] = own.solver.occupancy()[i / size] / sketch_.n * std::exp(out.log_p(i, 0));
  }
  return true;
}

}  // namespace

TermPointer path_term(TransitionPointer transition, Steps steps, Doubles weights) {
  return std::make_shared<PathTerm>(std::move(transition), std::move(steps), std::move(weights));
}

TermPointer sketch_term(TransitionPointer transition, Sketch sketch, const Examples& examples,
                        bool has_log_term, Monitor& monitor) {
  return std::make_shared<SketchTerm>(std::move(transition), std::move(sketch), examples,
                                      has_log_term, monitor);
}

}  // namespace sanov::chain
