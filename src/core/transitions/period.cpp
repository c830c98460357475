#include "period.h"

#include <algorithm>
#include <utility>

namespace sanov {
namespace {

// The ways to change a table. Node i is state i before, and node states + j is state j after. The
// first arcs add to each cell, and the rest take back from those that are positive.
struct Residual {
  Residual(const Network& network, const Vector& moves) {
    const Index states = network.nodes;
    std::vector<std::vector<std::pair<Index, Index>>> arrivals(states);
    network.for_each_cell([&](Index cell, Index, Index source, Index target) {
      add(cell, source, states + target);
      if (moves[cell] > 0) arrivals[target].emplace_back(cell, source);
    });
    for (Index target = 0; target < states; ++target) {
      for (const auto& [cell, source] : arrivals[target]) add(cell, states + target, source);
    }
  }

  void add(Index cell, Index source, Index target) {
    cells.push_back(cell);
    from.push_back(source);
    to.push_back(target);
  }

  Indices cells;
  Indices from;  // In order.
  Indices to;
};

// One step of Edmonds and Karp's maximum flow: moves as many as a shortest path allows, from a
// state that has some `unplaced` to one that lacks some. False if there is no path.
bool place_more(const Network& network, Vector& unplaced, Vector& moves) {
  const Residual arcs(network, moves);
  const Index states = network.nodes;
  Indices reached_by(2 * states, -1);
  Mask is_seen(2 * states);
  Indices queue;
  for (Index node = 0; node < states; ++node) is_seen[node] = unplaced[node] > 0 ? 1 : 0;
  queue = which(is_seen);
  Index next = 0;
  for (; next < length(queue) && (queue[next] < states || unplaced[queue[next]] == 0); ++next) {
    const auto [first, end] = std::equal_range(arcs.from.begin(), arcs.from.end(), queue[next]);
    for (Index arc = first - arcs.from.begin(); arc < end - arcs.from.begin(); ++arc) {
      if (std::exchange(is_seen[arcs.to[arc]], 1) != 0) continue;
      reached_by[arcs.to[arc]] = arc;
      queue.push_back(arcs.to[arc]);
    }
  }
  if (next == length(queue)) return false;

  Indices path;
  Index origin = queue[next];
  for (; reached_by[origin] >= 0; origin = arcs.from[path.back()]) {
    path.push_back(reached_by[origin]);
  }
  double amount = std::min(unplaced[origin], unplaced[queue[next]]);
  for (const Index arc : path) {
    if (arc >= network.cells()) amount = std::min(amount, moves[arcs.cells[arc]]);
  }
  for (const Index arc : path) moves[arcs.cells[arc]] += arc < network.cells() ? amount : -amount;
  unplaced[origin] -= amount;
  unplaced[queue[next]] -= amount;
  return true;
}

}  // namespace

std::optional<Period> make_period(const Network& network, const Vector& before,
                                  const Vector& after) {
  const Index states = network.nodes;
  Period period{before, after, Vector::Zero(network.cells()), {}, Vector::Ones(states)};
  Vector unplaced(2 * states);
  unplaced << before, after;
  while (unplaced.maxCoeff() > 0) {
    if (!place_more(network, unplaced, period.moves)) return std::nullopt;
  }

  // Two tables with the same margins differ by cycles.
  const Residual arcs(network, period.moves);
  const Network changes = Network::chain(2 * states, arcs.from, arcs.to);
  period.usable = on_cycles(changes);
  period.usable.resize(network.cells());

  // Each connected part keeps its total, which fixes the count of its largest state.
  const Indices part = spanning_forest(changes.subset(which(period.usable))).root;
  Indices largest(2 * states, -1);
  for (Index state = 0; state < states; ++state) {
    Index& best = largest[part[states + state]];
    if (best < 0 || after[state] > after[best]) best = state;
  }
  for (const Index state : largest) {
    if (state >= 0) period.is_free[state] = 0;
  }
  return period;
}

}  // namespace sanov
