#include "path_plan.h"

#include <algorithm>
#include <utility>

namespace sanov {
namespace {

// The multiplications that one exact probability may take: where a chain mixes slowly, and where
// an approximation might have done. Many sequences get less, since their sums are nearly Gaussian
// unless they are so small as to be cheap.
constexpr double kMostExactWork = 2e8;
constexpr double kCheapExactWork = 1e7;

// Up to this many steps, even a chain that mixes shows the grain of its lattice.
constexpr double kShortChain = 256;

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
  if (has_bounds || problem.n <= kShortChain) {
    is_always_exact_ = sums() != nullptr && (has_bounds || sums()->work() <= kCheapExactWork);
  } else if (!lattice_->holds_target) {
    lattice_.reset();  // Such a mean was rounded, and so stands for those near it.
  }
}

const PathSums* PathPlan::sums() const {
  std::call_once(laid_out_, [&] {
    if (!lattice_) return;
    // The approximations treat bounds differently, so they cannot take turns with the exact sums.
    const bool is_optional = face().equalities() < face().width() && problem_.n > kShortChain;
    const double budget = std::max(kMostExactWork / sequences_, kCheapExactWork / 10);
    sums_ = PathSums::lay_out(face().network, *lattice_, problem_.ends.paths,
                              is_optional ? std::min(budget, kCheapExactWork) : budget);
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
