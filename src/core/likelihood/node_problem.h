// The finite problem that a statistic's sums pose on some nodes.
#ifndef SANOV_CORE_NODE_PROBLEM_H
#define SANOV_CORE_NODE_PROBLEM_H

#include <cstdint>

#include "../projection/face.h"
#include "../projection/rank.h"
#include "../quadrature/sums.h"

namespace sanov {

// What the nodes stand for.
enum class Space : std::uint8_t { kPoints, kCounts, kLine, kRegion };

Space space_of(const Support& support);

// The same at every set of nodes, so that the log term is too.
struct NodeSums : Sums {
  Space space = Space::kLine;
  Matrix steps;  // These two as in Problem.
  Events events;

  bool is_dense() const { return space == Space::kLine || space == Space::kRegion; }

  // Whether the log term sums over the most extreme observation.
  bool has_free_extreme() const;
};

Events events_of(const Sums& sums);

// `place` is needed only on the counts.
NodeSums node_sums(const Sums& sums, Space space, const Nodes& nodes, Place place);

// If the sums of counts can be added up exactly, adds the breaks that give each count a node.
bool list_counts(Sums& sums, const Support& support, Monitor& monitor);

class NodeProblem {
 public:
  NodeProblem(const NodeSums& sums, const Nodes& nodes);
  NodeProblem(const NodeProblem&) = delete;
  NodeProblem& operator=(const NodeProblem&) = delete;
  ~NodeProblem() = default;

  const Problem& problem() const { return problem_; }

  // A face may keep any of several dependent components. This turns the log density of those that
  // it kept into that of the first ones.
  double log_jacobian(const Face& face) const;

 private:
  void rule_out_dwarfing();
  void mark_lone_cells();

  Matrix h_;
  Problem problem_;
};

// For the columns of `values` in turn, the log of the length that each has left beyond the constant
// and those before it, or -Inf if that is under `negligible` of its own. Far rows are scaled down.
Vector log_novelties(Matrix values, const Vector& row_scales, double negligible);

}  // namespace sanov

#endif
