// The likelihood of a sketch at one parameter value: exp(-n * divergence + log_term).
#ifndef SANOV_CORE_LIKELIHOOD_H
#define SANOV_CORE_LIKELIHOOD_H

#include "../projection/projector.h"
#include "path_plan.h"
#include "term.h"

namespace sanov {

class Likelihood {
 public:
  Likelihood(const GeometryCache& geometries, const PathPlans& plans)
      : geometries_(geometries), plans_(plans), projector_(geometries) {}

  // `log_p` as for Projector::solve().
  Outcome operator()(const Vector& log_p, Effort effort, bool turning);

 private:
  void correct_for_paths(Effort effort, Outcome& outcome);
  double long_chain_term(const Vector& mass);

  const GeometryCache& geometries_;
  const PathPlans& plans_;
  Projector projector_;
  std::shared_ptr<const Geometry> planned_for_;
  std::shared_ptr<const PathPlan> plan_;
};

}  // namespace sanov

#endif
