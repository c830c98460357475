// The set of types that agree with what is known: (6) and (16), with the flow through each state.
#ifndef SANOV_CORE_PROBLEM_H
#define SANOV_CORE_PROBLEM_H

#include <optional>

#include "../quadrature/panels.h"
#include "network.h"

namespace sanov {

// So many of a chain's sequences went from `start` to `finish` in `steps` transitions.
struct Path {
  Index start;
  Index finish;
  Index steps;
  double count;
};

// What is known of where a chain's sequences start and finish. At most one form is filled in.
struct Ends {
  Vector starts;  // Counts by state, with `finishes`.
  Vector finishes;
  Vector net;                 // (starts - finishes) / n alone.
  double unknown = 0;         // This many sequences, which may start and finish anywhere.
  double forget = 1;          // The discount at each step. The counts above are discounted already.
  std::vector<Path> paths{};  // With `starts`, if it is also known which finish each one led to.
};

// For independent data on nodes along a line; otherwise empty.
struct Extremes {
  // By cell: 0 unless an observation there leaves no room for a second such, and then up to 1.
  Vector lone;
  // The cells of a reported minimum or maximum. That observation is known, so it ranks lowest.
  Indices known;
  // The components from this one on are shares. A rare bin is no tail, so they are not ranked.
  Index first_share = 0;
};

// Bounds are an event if the data were seen to satisfy them, as when a mean was rounded. The
// likelihood is then their probability. Any other bounds only limit the types.
struct Events {
  // By component, or empty if there are none. An exact sum needs to be one only beside other
  // bounds, and its density is then conditional on those.
  Mask is_event;
  Vector blur;  // For any other bounds, the standard deviation that they leave to their sum.

  // If the first two components are the mean and the mean square: what is known of the variance.
  // The bounds on the mean square only enclose that, as a set that is convex.
  std::optional<Interval> variance;

  bool is_spread = false;     // The first component is the square about an unknown mean.
  bool is_countable = false;  // Each cell that a sample could use stands for one value of h.
};

// For sums that are all events or all not.
Events events_of(const Vector& lower, const Vector& upper, bool are_events,
                 std::optional<Interval> variance);

struct Problem {
  // `h` has a row for each of the model's cells, and must outlive the problem.
  Problem(Network cells, const MatrixView& h, Vector lower, Vector upper, double n, Ends ends,
          Mask allowed);

  // The model's cells come first. Unknown ends add a node that supplies every state and one that
  // drains every state, by cells that are no observations and cost nothing.
  Network network;
  Vector supply;  // Each node's balance.
  MatrixView h;
  Vector lower;
  Vector upper;
  double n;
  Ends ends;
  Mask allowed;  // The cells that the data can have used.

  bool is_interior = false;  // The caller expects no face, so the search for one is skipped.
  Extremes extremes;
  Events events;

  // On nodes, whose spacing means nothing: the rows span one cell of the lattice on which the sums
  // lie. A component whose column is zero has a density.
  Matrix steps;

  Index observed_cells() const { return h.rows(); }
  bool is_chain() const { return network.nodes > 1; }
  bool knows_ends() const { return ends.starts.size() > 0; }
};

}  // namespace sanov

#endif
