#include "path_plan.h"

#include <algorithm>
#include <utility>

namespace sanov {
namespace {

// Up to this many steps, even a chain that mixes shows the grain of its lattice.
constexpr Index kShortPath = 256;

// The multiplications that one exact probability may take for a short path, and for a long one.
// Several sequences get a share, since their sums are nearly Gaussian unless they are small.
// The least is spent on any chain, since rare transitions can leave gaps in the lattice.
constexpr double kMostExactWork = 2e8;
constexpr double kCheapExactWork = 1e7;
constexpr double kLeastExactWork = 1e6;

constexpr Index kPlansKept = 4;

}  // namespace

PathPlan::PathPlan(const Problem& problem, std::shared_ptr<const Geometry> geometry)
    : problem_(problem),
      geometry_(std::move(geometry)),
      sequences_(problem.ends.finishes.sum()),
      cumulants_(face(), problem.ends.paths),
      resolution_(geometry_->resolution),
      lattice_(find_lattice(face(), problem)) {
  if (!lattice_) return;
  const bool has_bounds = face().equalities() < face().width();
  if (!has_bounds) {
    Problem on_lattice = problem;
    on_lattice.steps = lattice_->basis;
    resolution_ = resolution_of(face(), on_lattice);
  }
  if (has_bounds || problem.n <= kShortPath) {
    // The approximations treat bounds differently, so they cannot take turns with the exact sums.
    is_always_exact_ = sums() != nullptr && (has_bounds || sums()->work() <= kCheapExactWork);
  } else if (!lattice_->holds_target) {
    lattice_.reset();  // Such a mean was rounded, and so stands for those near it.
  } else {
    sums_ = PathSums::lay_out(face().network, *lattice_, problem.ends.paths, kLeastExactWork);
    is_always_exact_ = sums_.has_value();
  }
}

const PathSums* PathPlan::sums() const {
  std::call_once(laid_out_, [&] {
    if (!lattice_ || sums_) return;
    const auto is_short = [](const Path& path) { return path.steps <= kShortPath; };
    const std::vector<Path>& paths = problem_.ends.paths;
    const double budget =
        std::all_of(paths.begin(), paths.end(), is_short) ? kMostExactWork : kCheapExactWork;
    sums_ = PathSums::lay_out(face().network, *lattice_, paths,
                              std::max(budget / sequences_, kLeastExactWork));
  });
  return sums_ ? &*sums_ : nullptr;
}

std::shared_ptr<const PathPlan> PathPlans::find(
    const std::shared_ptr<const Geometry>& geometry) const {
  const std::lock_guard<std::mutex> lock(mutex_);
  const auto known = std::find_if(plans_.begin(), plans_.end(), [&](const auto& plan) {
    return plan->geometry().possible == geometry->possible;
  });
  if (known != plans_.end()) {
    std::rotate(known, known + 1, plans_.end());
  } else {
    if (length(plans_) == kPlansKept) plans_.erase(plans_.begin());
    plans_.push_back(std::make_shared<const PathPlan>(problem_, geometry));
  }
  return plans_.back();
}

}  // namespace sanov
