// The set of types that agree with what is known: (6) and (16), with the flow through each state.
#ifndef SANOV_CORE_PROBLEM_H
#define SANOV_CORE_PROBLEM_H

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

  // On nodes, whose spacing means nothing: the rows span one cell of the lattice on which the sums
  // lie. A component whose column is zero has a density.
  Matrix steps;

  Index observed_cells() const { return h.rows(); }
  bool is_chain() const { return network.nodes > 1; }
  bool knows_ends() const { return ends.starts.size() > 0; }
};

}  // namespace sanov

#endif
