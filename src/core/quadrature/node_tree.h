// The nodes of a line and of all the lines inside it, which can be refined for an integrand that
// is known only by its masses at the nodes.
#ifndef SANOV_CORE_NODE_TREE_H
#define SANOV_CORE_NODE_TREE_H

#include <cstddef>
#include <map>
#include <vector>

#include "nested.h"

namespace sanov {

class NodeTree {
 public:
  // A line that refinement has added. It is a copy of its neighbour, whose kinks may not be its
  // own.
  struct Added {
    std::vector<double> outer;
    NodeTree* tree;
  };

  // `branch` has `lines_inside` variables within it, and some mass.
  NodeTree(BranchPointer branch, std::size_t lines_inside);

  const Branch& origin() const { return *origin_; }
  std::size_t size() const { return size_; }

  // Writes the nodes' coordinates, to a column for each depth, and multiplies their `weights`.
  void write(double* const* columns, std::size_t first, double* weights) const;

  // As in Rule. Once the caller has dealt with the `added` lines, it must call count().
  void set_level(int level);
  double error(const double* mass, double noise);
  bool refine(double tolerance, std::vector<double>& outer, std::vector<Added>& added);
  bool refine_around(const std::vector<std::size_t>& nodes, std::vector<double>& outer,
                     std::vector<Added>& added);
  std::size_t count();

 private:
  void follow_nodes(const std::vector<double>& old, std::vector<double>& outer,
                    std::vector<Added>& added);

  BranchPointer origin_;
  Segments segments_;
  std::vector<NodeTree> inner_;  // One for each node, unless this line is innermost.
  // Nodes beside a pole also stand for the mass that is nearer to it than any double.
  std::map<double, double> factors_;
  std::size_t size_ = 0;
};

}  // namespace sanov

#endif
