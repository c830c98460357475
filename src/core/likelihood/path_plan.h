// How the probability of a chain's paths is found: exactly if the sums lie on a lattice of few
// enough points, and otherwise by a saddlepoint. That depends on the data and the model's zeros.
#ifndef SANOV_CORE_PATH_PLAN_H
#define SANOV_CORE_PATH_PLAN_H

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "../projection/projector.h"
#include "path_cumulants.h"
#include "path_sums.h"

namespace sanov {

// Threads can share it.
class PathPlan {
 public:
  PathPlan(const Problem& problem, std::shared_ptr<const Geometry> geometry);

  const Geometry& geometry() const { return *geometry_; }
  const Face& face() const { return geometry_->face; }
  double sequences() const { return sequences_; }
  const PathCumulants& cumulants() const { return cumulants_; }

  // The cell that turns a density of the sums into their probability.
  const Resolution& resolution() const { return resolution_; }

  // Null if the exact probability is out of reach. They are laid out when first asked for, which a
  // long chain that mixes never does.
  const PathSums* sums() const;

  // Whether the exact probability is to be used however well the chain mixes.
  bool is_always_exact() const { return is_always_exact_; }

 private:
  const Problem& problem_;
  std::shared_ptr<const Geometry> geometry_;
  double sequences_;
  PathCumulants cumulants_;
  Resolution resolution_;
  std::optional<PathLattice> lattice_;
  bool is_always_exact_ = false;
  mutable std::once_flag laid_out_;
  mutable std::optional<PathSums> sums_;
};

// The plans for the last few patterns of zeros, shared by a term's evaluators.
class PathPlans {
 public:
  explicit PathPlans(const Problem& problem) : problem_(problem) {}

  std::shared_ptr<const PathPlan> find(const std::shared_ptr<const Geometry>& geometry) const;

 private:
  const Problem& problem_;
  mutable std::mutex mutex_;
  mutable std::vector<std::shared_ptr<const PathPlan>> plans_;  // The latest used comes last.
};

}  // namespace sanov

#endif
