#include "likelihood.h"

#include <algorithm>
#include <cmath>

#include "path_mixing.h"
#include "path_saddlepoint.h"

namespace sanov {

Outcome Likelihood::operator()(const Vector& log_p, Effort effort, bool turning) {
  const Status status = projector_.solve(log_p, turning);
  if (!is_solved(status)) return {status};
  const Geometry& geometry = *projector_.geometry();
  Outcome outcome{status, projector_.divergence()};
  outcome.rank = geometry.face.equalities() - 1;
  outcome.log_cell = geometry.resolution.log_determinant / 2;
  if (!geometries_.settings().saddlepoint) return outcome;
  if (geometries_.settings().diagnoses) {
    const Face& face = geometry.face;
    outcome.is_rough = geometries_.problem().is_chain() ? face.equalities() < face.width()
                                                        : projector_.turns_on_rare_values();
  }
  if (geometries_.problem().ends.paths.empty()) {
    outcome.log_term = projector_.saddlepoint_term();
  } else {
    correct_for_paths(effort, outcome);
  }
  return outcome;
}

// The limit of the paths' saddlepoint approximation as they grow long: Gaussian sums, and finishes
// that fall where the minimising chain spends its time.
double Likelihood::long_chain_term(const Vector& mass) {
  const Problem& problem = geometries_.problem();
  Solver& solver = projector_.solver();
  const double finishing = plan_->sequences() == 1
                               ? solver.finishing_term(problem.ends, problem.n)
                               : log_stationary_finishes(plan_->face(), problem, mass);
  return finishing +
         Saddlepoint(plan_->resolution(), problem.n).log_term(solver.frame(), solver.covariance());
}

// The probability of the sums and the finishes, given the starts and the lengths.
void Likelihood::correct_for_paths(Effort effort, Outcome& outcome) {
  const Problem& problem = geometries_.problem();
  if (planned_for_ != projector_.geometry()) {
    planned_for_ = projector_.geometry();
    plan_ = plans_.find(planned_for_);
  }
  outcome.log_cell = plan_->resolution().log_determinant / 2;
  Solver& solver = projector_.solver();
  const Vector mass = solver.mass();
  const bool can_follow = plan_->is_always_exact() || plan_->cumulants().is_affordable();
  // The limit fades in, so that the likelihood has no jump.
  const double weight = plan_->is_always_exact() ? 0 : weight_of_limit(solver, problem, mass);
  // It is a first guess for one sequence, but can be far off for many short ones.
  const bool can_wait = effort != Effort::kFull && plan_->sequences() == 1;
  outcome.doubtful = weight < 1 && (can_wait || !can_follow);
  if (weight > 0 || outcome.doubtful) outcome.log_term = long_chain_term(mass);
  outcome.headroom = can_follow ? -outcome.log_term : 0;  // The term is the log of a probability.
  if (weight == 1 || outcome.doubtful) return;

  const Vector& log_p = projector_.log_p_on_face();
  const PathSums* sums = plan_->sums();
  const std::optional<double> log_probability =
      sums != nullptr ? sums->log_probability(log_p)
                      : path_saddlepoint(*plan_, solver, log_p, problem.n, geometries_.monitor());
  if (!log_probability) {
    outcome = {Status::kUnverified};
    return;
  }
  outcome.is_rough = outcome.is_rough && sums == nullptr;
  const double term = std::min(*log_probability + problem.n * outcome.divergence, 0.0);
  outcome.log_term = weight * outcome.log_term + (1 - weight) * term;
}

}  // namespace sanov
