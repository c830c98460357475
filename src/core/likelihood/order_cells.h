// The intervals of a summary's order figures cut the line into cells, and all that the figures say
// of a model depends on the masses of those cells.
#ifndef SANOV_CORE_ORDER_CELLS_H
#define SANOV_CORE_ORDER_CELLS_H

#include <array>
#include <vector>

#include "../family/points.h"
#include "order_statistics.h"
#include "summary.h"

namespace sanov {

struct PlacedFigure {
  double share;
  Ranks ranks;
  Index from;  // The edges that it lies between.
  Index to;
  // It covers no mass, and has a cell of no width: an exact figure on a continuous support, or one
  // interpolated between the two `neighbours` of a discrete support.
  bool is_point;
  Interval neighbours;
};

struct OrderCells {
  // The figures must have no conflict on this support.
  OrderCells(const Summary& summary, const Support& support);

  Index size() const { return length(edges) - 1; }

  // Bounds on the share of the sample before each edge.
  Gates gates() const;

  // The one observation in a rounded figure's cell costs more the finer the rounding, and that is
  // no misfit. These gates leave it to the log term, as it is for an exact figure.
  Gates loose_gates() const;

  double n;
  bool is_dense;
  std::vector<double> edges;  // From -Inf to Inf.
  std::vector<PlacedFigure> figures;

  // The ranks of the figures that repeat no other. Where the rule for quartiles is unknown and
  // matters, they are followed by those of types 6 and 7, the outermost of the usual rules.
  std::vector<Vector> ranks;
};

}  // namespace sanov

#endif
