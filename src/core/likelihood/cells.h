// The finite problem behind a term at one parameter value, for the tests of fit.
#ifndef SANOV_CORE_CELLS_H
#define SANOV_CORE_CELLS_H

#include "../projection/problem.h"

namespace sanov {

struct Cells {
  Network network;         // The model's own cells, without those that unknown ends add.
  bool are_nodes = false;  // They are a quadrature's nodes or intervals, not the support's points.
  Vector points;           // Where each cell arrives. Only needed for nodes of one variable.

  // The log probability of each cell given its row, with a column for each parameter value.
  Matrix log_p;

  // What is known is either bounds on the means of `h`, which has a row for each cell,
  Matrix h;
  Vector lower;
  Vector upper;
  Ends ends;
  Vector nearest;  // The minimising type at the first value. Only needed for a chain.

  // or the share of each group of cells. A cell of group -1 has a share of zero.
  Indices group;
  Vector share;
};

}  // namespace sanov

#endif
