#include "network.h"

#include <numeric>
#include <utility>

namespace sanov {
namespace {

enum class Direction : std::uint8_t { kForward, kBackward, kBoth };

// Each node's neighbours, with the cells that lead to them.
struct Adjacency {
  Indices start;
  Indices node;
  Indices cell;

  Adjacency(const Network& network, Direction direction) : start(network.nodes + 1) {
    if (network.nodes == 1) return;
    const auto for_each_link = [&](const auto& visit) {
      network.for_each_cell([&](Index index, Index, Index from, Index to) {
        if (from == to) return;
        if (direction != Direction::kBackward) visit(from, to, index);
        if (direction != Direction::kForward) visit(to, from, index);
      });
    };
    for_each_link([&](Index here, Index, Index) { ++start[here + 1]; });
    std::partial_sum(start.begin(), start.end(), start.begin());
    node.resize(start.back());
    cell.resize(start.back());
    Indices next = start;
    for_each_link([&](Index here, Index there, Index index) {
      node[next[here]] = there;
      cell[next[here]++] = index;
    });
  }

  // Breadth first from `origin` through nodes not yet seen, calling reach(node, parent, cell).
  template <typename Reach>
  void spread(Index origin, Mask& seen, Reach reach) const {
    if (seen[origin] != 0) return;
    seen[origin] = 1;
    reach(origin, -1, -1);
    Indices queue{origin};
    for (Index head = 0; head < length(queue); ++head) {
      const Index here = queue[head];
      for (Index i = start[here]; i < start[here + 1]; ++i) {
        if (seen[node[i]] != 0) continue;
        seen[node[i]] = 1;
        reach(node[i], here, cell[i]);
        queue.push_back(node[i]);
      }
    }
  }
};

Mask reachable(const Network& network, Direction direction, const Vector& origins) {
  const Adjacency adjacency(network, direction);
  Mask seen(network.nodes);
  for (Index node = 0; node < origins.size(); ++node) {
    if (origins[node] > 0) adjacency.spread(node, seen, [](Index, Index, Index) {});
  }
  return seen;
}

// The nodes in the order in which a depth-first search leaves them.
Indices finishing_order(const Network& network) {
  const Adjacency adjacency(network, Direction::kForward);
  Indices next = adjacency.start;
  Indices finished;
  Indices stack;
  Mask seen(network.nodes);
  const auto enter = [&](Index node) {
    if (seen[node] == 0) stack.push_back(node);
    seen[node] = 1;
  };
  for (Index origin = 0; origin < network.nodes; ++origin) {
    for (enter(origin); !stack.empty();) {
      const Index here = stack.back();
      if (next[here] < adjacency.start[here + 1]) {
        enter(adjacency.node[next[here]++]);
      } else {
        finished.push_back(here);
        stack.pop_back();
      }
    }
  }
  return finished;
}

}  // namespace

Network Network::independent(Index cells) {
  Network network;
  network.add_row(0, Indices(cells));
  return network;
}

Network Network::chain(Index states, const Indices& from, Indices to) {
  Network network{states, {0}, {}, std::move(to)};
  for (Index cell = 0; cell < length(from); ++cell) {
    if (cell + 1 == length(from) || from[cell + 1] != from[cell]) {
      network.from.push_back(from[cell]);
      network.row_start.push_back(cell + 1);
    }
  }
  return network;
}

void Network::add_row(Index source, const Indices& targets) {
  from.push_back(source);
  to.insert(to.end(), targets.begin(), targets.end());
  row_start.push_back(cells());
}

Network Network::subset(const Indices& kept) const {
  if (length(kept) == cells()) return *this;
  Network result{nodes, {0}, {}, {}, forget};
  auto cell = kept.begin();
  for (Index row = 0; row < rows(); ++row) {
    Indices targets;
    for (; cell != kept.end() && *cell < row_start[row + 1]; ++cell) targets.push_back(to[*cell]);
    if (!targets.empty()) result.add_row(from[row], targets);
  }
  return result;
}

Mask on_routes(const Network& network, const Vector& sources, const Vector& sinks) {
  const Mask after_source = reachable(network, Direction::kForward, sources);
  const Mask before_sink = reachable(network, Direction::kBackward, sinks);
  Mask result(network.cells());
  network.for_each_cell([&](Index cell, Index, Index from, Index to) {
    result[cell] = after_source[from] & before_sink[to];
  });
  return result;
}

Indices distances(const Network& network, const Indices& origins, bool backward) {
  const Adjacency adjacency(network, backward ? Direction::kBackward : Direction::kForward);
  Indices distance(network.nodes, -1);
  Indices queue;
  const auto reach = [&](Index node, Index steps) {
    if (distance[node] >= 0) return;
    distance[node] = steps;
    queue.push_back(node);
  };
  for (const Index origin : origins) reach(origin, 0);
  for (Index head = 0; head < length(queue); ++head) {
    const Index here = queue[head];
    for (Index i = adjacency.start[here]; i < adjacency.start[here + 1]; ++i) {
      reach(adjacency.node[i], distance[here] + 1);
    }
  }
  return distance;
}

// Kosaraju's algorithm.
Indices strong_classes(const Network& network) {
  const Indices finished = finishing_order(network);
  const Adjacency backward(network, Direction::kBackward);
  Indices label(network.nodes);
  Mask seen(network.nodes);
  for (auto origin = finished.rbegin(); origin != finished.rend(); ++origin) {
    backward.spread(*origin, seen, [&](Index node, Index, Index) { label[node] = *origin; });
  }
  return label;
}

Mask on_cycles(const Network& network) {
  const Indices label = strong_classes(network);
  Mask result(network.cells());
  network.for_each_cell([&](Index cell, Index, Index from, Index to) {
    result[cell] = static_cast<std::uint8_t>(label[from] == label[to]);
  });
  return result;
}

Forest spanning_forest(const Network& network) {
  const Adjacency adjacency(network, Direction::kBoth);
  Forest forest{{}, Indices(network.nodes), Indices(network.nodes), Indices(network.nodes)};
  Mask seen(network.nodes);
  for (Index root = 0; root < network.nodes; ++root) {
    adjacency.spread(root, seen, [&](Index node, Index parent, Index cell) {
      forest.order.push_back(node);
      forest.parent[node] = parent;
      forest.link[node] = cell;
      forest.root[node] = root;
    });
  }
  return forest;
}

Indices which(const Mask& mask) {
  Indices indices(mask.size());
  Index found = 0;
  for (Index i = 0; i < length(mask); ++i) {
    indices[found] = i;
    found += mask[i] != 0 ? 1 : 0;
  }
  indices.resize(found);
  return indices;
}

}  // namespace sanov
