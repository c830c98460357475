// Projects a model onto the types that agree with some sums, on nodes that refine themselves until
// the divergence is accurate. Each value starts from the nodes and the multipliers of the last.
#ifndef SANOV_CORE_NODE_PROJECTOR_H
#define SANOV_CORE_NODE_PROJECTOR_H

#include <memory>
#include <optional>

#include "../projection/projector.h"
#include "node_problem.h"
#include "term.h"

namespace sanov {

class NodeProjector : public Evaluator {
 public:
  // `first` are the nodes to start from, and to go back to. They must outlive the projector.
  NodeProjector(NodeSums sums, const Nodes& first, const Settings& settings, int level,
                Monitor& monitor);

  Outcome operator()(const double* theta, Effort effort, bool turning) override;

  // The two halves of that, for a caller that wants the log term of only its last projection.
  Outcome project(const double* theta, Effort effort, bool turning);
  Outcome with_log_term(Outcome outcome);

  // Other sums of as many components, for the next value. They keep the warm start, and the nodes
  // follow their range and their statistic's last landmarks.
  void replace_sums(NodeSums sums);

  // After an outcome that was solved:
  Nodes& nodes() { return *nodes_; }
  const Problem& problem() const { return posed_->problem(); }
  auto log_masses() const { return log_p_.head(problem().observed_cells()); }
  Projector& projector() { return *projector_; }

 private:
  void forget_problem();
  void follow_sums();
  void start_afresh(const double* theta);
  Status solve(const double* theta, bool turning);
  Outcome converge(const double* theta, Effort effort, bool turning, bool with_term);
  double error_of_cases() const;
  bool refine_cases();
  double wanted_error() const;
  double quadrature_error(double tolerance);
  Outcome outcome(Status status, Effort effort, double error);

  NodeSums sums_;
  const Nodes& first_;
  Settings settings_;
  int level_;
  Monitor& monitor_;

  std::unique_ptr<Nodes> nodes_;
  std::size_t needed_;  // How many nodes the last value that started afresh ended with.

  // These go whenever the nodes change.
  std::unique_ptr<NodeProblem> posed_;
  std::optional<GeometryCache> geometries_;
  std::optional<Projector> projector_;
  const Geometry* measured_ = nullptr;  // Whose log_jacobian_ is known.
  double log_jacobian_ = 0;
  Vector cancelled_;  // As in Statistic, where the type has most mass.

  bool are_sums_replaced_ = false;
  bool is_solved_ = false;
  Vector multipliers_;
  Vector log_p_;
  Vector integrand_;
};

}  // namespace sanov

#endif
