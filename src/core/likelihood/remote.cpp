#include "remote.h"

#include <algorithm>

namespace sanov {
namespace {

// Fewer expected entries than this are far from the whole number that a path must make.
constexpr double kRareEntry = 0.1;

}  // namespace

// Spreads from the starts along the heaviest flows, and looks at what crosses each frontier.
Mask remote_states(const Problem& problem, const Vector& mass) {
  const Network& network = problem.network;
  Indices row_of(network.nodes, -1);
  Vector steps = Vector::Zero(network.nodes);
  for (Index row = 0; row < network.rows(); ++row) {
    row_of[network.from[row]] = row;
    steps[network.from[row]] = problem.n * network.in_row(mass, row).sum();
  }
  Mask remote(network.nodes, 1);
  Vector entries = problem.ends.starts;
  Indices frontier;
  for (Index state = 0; state < network.nodes; ++state) {
    if (entries[state] > 0) frontier.push_back(state);
  }
  double steps_beyond = steps.sum();
  while (!frontier.empty()) {
    double crossing = 0;
    for (const Index state : frontier) crossing += entries[state];
    if (crossing < kRareEntry) {
      // Such a stay is both long and a large part of the variance of the time spent there.
      const bool rests = steps_beyond > 10 * crossing && steps_beyond * steps_beyond > crossing;
      if (rests && steps_beyond > 1e-6) return remote;
      if (steps_beyond <= 1e-6) return {};
    }
    const auto heaviest = std::max_element(frontier.begin(), frontier.end(), [&](Index a, Index b) {
      return entries[a] < entries[b];
    });
    const Index state = *heaviest;
    *heaviest = frontier.back();
    frontier.pop_back();
    remote[state] = 0;
    steps_beyond -= steps[state];
    const Index row = row_of[state];
    if (row < 0) continue;
    for (Index cell = network.row_start[row]; cell < network.row_start[row + 1]; ++cell) {
      const Index to = network.to[cell];
      if (remote[to] == 0 || !(mass[cell] > 0)) continue;
      if (entries[to] == 0) frontier.push_back(to);
      entries[to] += problem.n * mass[cell];
    }
  }
  return steps_beyond > 1e-6 + 1e-12 * problem.n ? remote : Mask();
}

}  // namespace sanov
