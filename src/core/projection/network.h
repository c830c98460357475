// Where mass can lie. A cell is a transition between two nodes, and a row is a run of cells that
// share one conditional distribution. Independent data are one row of loops on one node.
#ifndef SANOV_CORE_NETWORK_H
#define SANOV_CORE_NETWORK_H

#include "../kernel/base.h"

namespace sanov {

struct Network {
  Index nodes = 1;
  Indices row_start{0};
  Indices from;  // By row.
  Indices to;    // By cell.

  // A node's balance is forget * outflow - inflow.
  double forget = 1;

  static Network independent(Index cells);

  // From one entry per cell, sorted by `from`.
  static Network chain(Index states, const Indices& from, Indices to);

  Index rows() const { return length(from); }
  Index cells() const { return length(to); }
  Index row_size(Index row) const { return row_start[row + 1] - row_start[row]; }

  template <typename ByCell>
  auto in_row(ByCell& by_cell, Index row) const {
    return by_cell.segment(row_start[row], row_size(row));
  }

  void add_row(Index source, const Indices& targets);

  // Only these cells, which must be in order. Rows left empty go, and nodes keep their numbers.
  Network subset(const Indices& kept) const;

  // Calls visit(cell, row, from, to) for each cell in order.
  template <typename Visit>
  void for_each_cell(Visit visit) const {
    for (Index row = 0; row < rows(); ++row) {
      for (Index cell = row_start[row]; cell < row_start[row + 1]; ++cell) {
        visit(cell, row, from[row], to[cell]);
      }
    }
  }
};

// The cells on some route from a node where `sources` is positive to one where `sinks` is.
Mask on_routes(const Network& network, const Vector& sources, const Vector& sinks);

// The fewest steps from any of the `origins` to each node or, `backward`, from each node to one of
// them. It is -1 where there is no way.
Indices distances(const Network& network, const Indices& origins, bool backward);

// Labels each node with one of the nodes that it can both reach and be reached from.
Indices strong_classes(const Network& network);

// The cells on some cycle.
Mask on_cycles(const Network& network);

// A spanning forest, directions ignored. Each node comes after its parent in `order`.
struct Forest {
  Indices order;
  Indices parent;  // By node; -1 for a root.
  Indices link;    // The cell that joins a node to its parent.
  Indices root;
};

Forest spanning_forest(const Network& network);

Indices which(const Mask& mask);

}  // namespace sanov

#endif
