#include "finite.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "../family/special.h"
#include "../kernel/kernel.h"
#include "cells.h"
#include "likelihood.h"
#include "raw.h"
#include "shares.h"

namespace sanov {
namespace {

// Hands `rule` the model's log probabilities for each value.
template <typename Rule>
class CellEvaluator : public Evaluator {
 public:
  CellEvaluator(const CellModel& model, Rule rule)
      : model_(model),
        rule_(std::move(rule)),
        log_p_(Vector::Constant(padded(model.network().cells()), -kInfinity)) {}

  Outcome operator()(const double* theta, Effort effort, bool turning) override {
    model_.fill(theta, log_p_.data());
    if (model_.can_fail() && log_p_.hasNaN()) return {Status::kUnverified};
    return rule_(log_p_, effort, turning);
  }

 private:
  const CellModel& model_;
  Rule rule_;
  Vector log_p_;
};

class FiniteTerm : public Term {
 public:
  FiniteTerm(CellModelPointer model, TermTraits traits)
      : model_(std::move(model)), traits_(std::move(traits)) {
    traits_.cost = model_->cost();
    traits_.is_thread_safe = model_->is_thread_safe();
    traits_.batch = model_->batch();
  }

  const TermTraits& traits() const override { return traits_; }
  void preload(const Matrix& thetas) const override { model_->preload(thetas); }

 protected:
  const CellModel& model() const { return *model_; }
  void set_log_constant(double value) { traits_.log_constant = value; }

  template <typename Rule>
  std::unique_ptr<Evaluator> evaluator_of(Rule rule) const {
    return std::make_unique<CellEvaluator<Rule>>(*model_, std::move(rule));
  }

  void describe_model(const Matrix& thetas, Cells& out) const {
    out.network = model_->network();
    out.log_p.resize(out.network.cells(), thetas.cols());
    model_->write_log_table(thetas, out.log_p.data());
  }

 private:
  CellModelPointer model_;
  TermTraits traits_;
};

class ShareTerm : public FiniteTerm {
 public:
  ShareTerm(CellModelPointer cells, const Indices& group, const VectorView& share,
            const Mask& allowed, bool is_ordered, TermTraits base)
      : FiniteTerm(std::move(cells), std::move(base)),
        shares_(model().network(), group, share, allowed),
        group_(group),
        share_(share) {
    const double n = traits().n;
    double log_orderings = 0;
    if (!is_ordered) {
      log_orderings = log_gamma(n + 1);
      for (Index g = 0; g < share.size(); ++g) {
        if (share[g] > 0) log_orderings -= log_gamma(n * share[g] + 1);
      }
    }
    set_log_constant(log_orderings + n * shares_.negative_entropy());
  }

  std::unique_ptr<Evaluator> evaluator(int /*level*/) const override {
    return evaluator_of([this](const Vector& log_p, Effort, bool) { return shares_(log_p); });
  }

  bool cells(const Matrix& thetas, int /*level*/, Cells& out) const override {
    describe_model(thetas, out);
    out.group = group_;
    out.share = share_;
    return true;
  }

 private:
  Shares shares_;
  Indices group_;
  Vector share_;
};

class ProjectedTerm : public FiniteTerm {
 public:
  ProjectedTerm(CellModelPointer cells, Problem problem, const Settings& settings,
                const double* typical, TermTraits base, Monitor& monitor)
      : FiniteTerm(std::move(cells), std::move(base)),
        problem_(std::move(problem)),
        geometries_(problem_, settings, model().padded_log_p(typical), monitor) {}

  std::unique_ptr<Evaluator> evaluator(int /*level*/) const override {
    return evaluator_of([likelihood = std::make_shared<Likelihood>(geometries_, plans_)](
                            const Vector& log_p, Effort effort, bool turning) {
      return (*likelihood)(log_p, effort, turning);
    });
  }

  bool cells(const Matrix& thetas, int /*level*/, Cells& out) const override {
    describe_model(thetas, out);
    out.h = problem_.h;
    out.lower = problem_.lower;
    out.upper = problem_.upper;
    out.ends = problem_.ends;
    const Vector log_p = model().padded_log_p(thetas.data());
    Projector projector(geometries_);
    if (is_solved(projector.solve(log_p, true))) out.nearest = projector.mass();
    return true;
  }

 private:
  Problem problem_;
  GeometryCache geometries_;
  PathPlans plans_{problem_};
};

}  // namespace

TermPointer share_term(CellModelPointer model, const Indices& group, const VectorView& share,
                       const Mask& allowed, bool is_ordered, TermTraits traits) {
  return std::make_shared<ShareTerm>(std::move(model), group, share, allowed, is_ordered,
                                     std::move(traits));
}

TermPointer projected_term(CellModelPointer model, Problem problem, const Settings& settings,
                           const double* typical, TermTraits traits, Monitor& monitor) {
  return std::make_shared<ProjectedTerm>(std::move(model), std::move(problem), settings, typical,
                                         std::move(traits), monitor);
}

TermTraits share_traits(const Family& family, const std::vector<double>& lower,
                        const std::vector<double>& upper, const Indices& group,
                        const VectorView& share) {
  const Index cells = length(group);
  Indices members(share.size());
  Indices runs(share.size());
  for (Index cell = 0; cell < cells; ++cell) {
    if (group[cell] < 0) continue;
    ++members[group[cell]];
    if (cell == 0 || group[cell] != group[cell - 1]) ++runs[group[cell]];
  }
  std::vector<double> middles;
  std::vector<double> weights;
  double within = 0;
  bool are_runs = std::is_sorted(lower.begin(), lower.end());
  for (Index cell = 0; cell < cells; ++cell) {
    if (group[cell] < 0 || !(share[group[cell]] > 0)) continue;
    are_runs = are_runs && runs[group[cell]] == 1;
    // An open interval is taken to be as wide as its neighbour.
    const Index closed =
        std::isinf(lower[cell]) ? cell + 1 : cell - static_cast<Index>(std::isinf(upper[cell]));
    if (closed < 0 || closed >= cells) continue;
    const double width = upper[closed] - lower[closed];
    middles.push_back(std::isinf(lower[cell]) ? upper[cell] - width / 2 : lower[cell] + width / 2);
    weights.push_back(share[group[cell]] / static_cast<double>(members[group[cell]]));
    within += weights.back() * width * width * kUniformVariance;
  }
  TermTraits traits;
  traits.modes = are_runs ? family.traits().modes : Modes::kAny;
  traits.starts = starts_for(family, middles, weights, within);
  return traits;
}

}  // namespace sanov
