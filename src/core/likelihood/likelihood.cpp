#include "likelihood.h"

#include <algorithm>
#include <cmath>

#include "remote.h"

namespace sanov {
namespace {

struct Depth {
  int current;
  int deepest;

  Depth next() const { return {current + 1, deepest}; }
};

// Under forgetting a circulating flow grows, and so must drain to a finish of its own accord.
bool needs_route(const Problem& problem) {
  return problem.knows_ends() && problem.ends.forget == 1;
}

Outcome solve(Projector& projector, const Vector& log_p, bool turning) {
  const Status status = projector.solve(log_p, turning);
  if (!is_solved(status)) return {status};
  const Geometry& geometry = *projector.geometry();
  return {status, projector.divergence(),         0,
          false,  geometry.face.equalities() - 1, geometry.resolution.log_determinant / 2};
}

// The likelihood of `part`, as a log term on top of `whole`'s divergence.
double relative_to(const Outcome& whole, const Outcome& part, double n) {
  return part.log_term - n * std::max(part.divergence - whole.divergence, 0.0);
}

void correct(const Atlas& atlas, Projector& projector, const Vector& log_p, Depth depth,
             Outcome& outcome);

Outcome solve_afresh(const Atlas& atlas, Projector& whole, const Vector& log_p, Depth depth) {
  Projector projector(atlas);
  projector.start_from(whole, log_p);
  Outcome outcome = solve(projector, log_p, true);
  if (std::isfinite(outcome.divergence)) correct(atlas, projector, log_p, depth, outcome);
  return outcome;
}

// A path either never enters the remote states or enters them at least once. The convex minimum
// can do neither, by entering a millionth of a time, so add up the two cases.
void settle(const Atlas& atlas, Projector& whole, const Vector& log_p, const Mask& remote,
            Depth depth, Outcome& outcome) {
  const Problem& problem = atlas.problem();
  const Index size = problem.h.cols();
  Vector avoiding = log_p;
  Matrix h(problem.h.rows(), size + 1);
  h.leftCols(size) = problem.h;
  problem.network.for_each_cell([&](Index cell, Index, Index from, Index to) {
    h(cell, size) = remote[from] == 0 && remote[to] != 0 ? 1 : 0;
    if (remote[from] != 0 || remote[to] != 0) avoiding[cell] = -kInfinity;
  });
  Vector lower(size + 1);
  Vector upper(size + 1);
  lower << problem.lower, 1 / problem.n;
  upper << problem.upper, kInfinity;
  Problem entering(problem.network, MatrixView(h.data(), h.rows(), h.cols()), lower, upper,
                   problem.n, problem.ends, problem.allowed);
  entering.is_interior = problem.is_interior;

  const Outcome never =
      solve_afresh(Atlas(problem, atlas, whole.geometry()), whole, avoiding, depth.next());
  const Outcome ever =
      solve_afresh(Atlas(entering, atlas, whole.geometry()), whole, log_p, depth.next());
  if (never.status == Status::kUnverified || ever.status == Status::kUnverified) {
    outcome.status = Status::kUnverified;
  }
  const Eigen::Vector2d cases(relative_to(outcome, never, problem.n),
                              relative_to(outcome, ever, problem.n));
  outcome.log_term = std::min(kernel().log_sum_exp(cases.data(), 2), 0.0);
}

void correct(const Atlas& atlas, Projector& projector, const Vector& log_p, Depth depth,
             Outcome& outcome) {
  const Problem& problem = atlas.problem();
  outcome.log_term = projector.saddlepoint_term();

  if (!needs_route(problem) || depth.current >= std::max(depth.deepest, 1)) return;
  const Mask remote = remote_states(problem, projector.mass());
  if (remote.empty()) return;
  if (depth.deepest > 0) {
    settle(atlas, projector, log_p, remote, depth, outcome);
  } else {
    outcome.doubtful = true;
  }
}

}  // namespace

// Whether any possible cell lies on no route from a start to a finish.
bool Likelihood::find_routes(const Vector& log_p) {
  const Problem& problem = atlas_.problem();
  Mask possible = possible_cells(problem, log_p);
  if (possible != possible_) {
    possible_ = std::move(possible);
    const Indices cells = which(possible_);
    const Mask used =
        on_routes(problem.network.subset(cells), problem.ends.starts, problem.ends.finishes);
    off_route_.clear();
    for (Index i = 0; i < length(cells); ++i) {
      if (used[i] == 0) off_route_.push_back(cells[i]);
    }
  }
  return !off_route_.empty();
}

Outcome Likelihood::operator()(const Vector& log_p, bool turning, int deepest) {
  const Problem& problem = atlas_.problem();
  const Settings& settings = atlas_.settings();
  Outcome outcome = solve(plain_, log_p, turning);
  if (!std::isfinite(outcome.divergence)) return outcome;
  if (!settings.routes || !needs_route(problem) || !find_routes(log_p)) {
    if (settings.saddlepoint) correct(atlas_, plain_, log_p, {0, deepest}, outcome);
    return outcome;
  }
  routed_log_p_ = log_p;
  for (const Index cell : off_route_) routed_log_p_[cell] = -kInfinity;
  Outcome routed = solve(routed_, routed_log_p_, turning);
  if (settings.saddlepoint && std::isfinite(routed.divergence))
    correct(atlas_, routed_, routed_log_p_, {0, deepest}, routed);
  if (routed.status == Status::kUnverified) return routed;
  return {outcome.status,  outcome.divergence, relative_to(outcome, routed, problem.n),
          routed.doubtful, routed.rank,        routed.log_cell};
}

}  // namespace sanov
