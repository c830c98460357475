// A problem cut down to the cells that a feasible type can use and the components that say
// something there. What is left has finite multipliers, so Newton's method converges on it.
#ifndef SANOV_CORE_FACE_H
#define SANOV_CORE_FACE_H

#include "../kernel/parallel.h"
#include "problem.h"

namespace sanov {

// One column of a face. Column 0 counts observations, and so has mean 1; the rest are components
// of h, equalities first.
struct Column {
  Index component = -1;
  double centre = 0;  // Subtracted from h, and from the bounds.
  double lower = 1;
  double upper = 1;
  double spread = 1;  // The largest size of a centred value.
  double window = 0;  // The interval's width as the saddlepoint term sees it.

  double rounding = 0;    // How far rounding may have moved the known mean.
  bool is_event = false;  // As in Events.

  bool is_equality() const { return lower == upper; }
};

struct Face {
  Status status = Status::kOptimal;
  Indices cells;  // Positions in the problem's network.
  Network network;
  Vector supply;
  Forest forest;
  std::vector<Column> columns;
  Matrix features;              // Padded cells by columns.
  bool count_follows = false;   // The flows alone make the mean of column 0 equal to 1.
  bool known_feasible = false;  // Too large a chain leaves that to the solver.
  Vector infinite_multipliers;  // By component: -1, 0 or 1 times infinity.

  Index size() const { return length(cells); }
  Index width() const { return length(columns); }
  Index equalities() const;
  bool has_events() const;
  bool is_observed(Index row) const { return features(network.row_start[row], 0) > 0; }

  // Under forgetting, only one connected part's balance follows from the count of observations.
  bool has_tied_parts() const;
};

// `possible` marks the model's cells that have a positive probability.
Face find_face(const Problem& problem, const Mask& possible, Monitor& monitor);

}  // namespace sanov

#endif
