#include "region.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "../family/special.h"
#include "cumulative.h"

namespace sanov {
namespace {

// So many draws at a time, and this many times fewer for each further range, bound the memory.
constexpr std::size_t kDrawsAtOnce = 4096;
constexpr std::size_t kNodesOfLine = 64;

void add_nodes(const Branch& branch, const std::vector<std::size_t>& order,
               std::vector<double>& outer, double weight, double mass, WeightedPoints& nodes) {
  const Segments& segments = branch.line.segments();
  for (std::size_t i = 0; i < segments.points().size(); ++i) {
    const double own_weight = weight * segments.weights()[i];
    const double own_mass = mass * branch.line.shares()[i];
    if (!(own_mass > 0)) continue;
    outer.push_back(segments.points()[i]);
    if (outer.size() == order.size()) {
      for (std::size_t depth = 0; depth < order.size(); ++depth) {
        nodes.points[order[depth]].push_back(outer[depth]);
      }
      nodes.weights.push_back(own_weight);
      nodes.masses.push_back(own_mass);
    } else if (const auto inner = branch.inner.find(outer.back()); inner != branch.inner.end()) {
      add_nodes(*inner->second, order, outer, own_weight, own_mass, nodes);
    }
    outer.pop_back();
  }
}

struct Draw {
  std::size_t row;
  std::vector<double> outer;
  BranchPointer line;
};

// Gives each draw the line through its outer values. Counts and points have theirs already.
void move_inwards(const Nested& nested, std::vector<Draw>& draws) {
  std::vector<Task> tasks;
  std::vector<Draw*> waiting;
  for (Draw& draw : draws) {
    const auto known = draw.line->inner.find(draw.outer.back());
    if (known != draw.line->inner.end()) {
      draw.line = BranchPointer(known->second);
      continue;
    }
    double distance = kEndless;
    tasks.push_back({draw.outer, draw.line->nearest(draw.outer.back(), distance), false, {}});
    waiting.push_back(&draw);
  }
  const std::vector<BranchPointer> lines = nested.solve(tasks);
  for (std::size_t i = 0; i < lines.size(); ++i) waiting[i]->line = lines[i];
  const auto is_off = [](const Draw& draw) { return !draw.line->has_mass(); };
  draws.erase(std::remove_if(draws.begin(), draws.end(), is_off), draws.end());
}

}  // namespace

WeightedPoints nodes_of(const Branch& integral, const std::vector<std::size_t>& order) {
  WeightedPoints nodes{std::vector<std::vector<double>>(order.size()), {}, {}};
  std::vector<double> outer;
  add_nodes(integral, order, outer, 1, 1, nodes);
  return nodes;
}

std::vector<double> draw_points(Normaliser& normaliser, const double* theta,
                                std::vector<double> uniforms) {
  const std::vector<std::size_t>& order = normaliser.order();
  const std::vector<Variable>& variables = normaliser.model().variables;
  const std::size_t count = uniforms.size() / order.size();
  const BranchPointer whole = normaliser.integral(theta).shared_from_this();
  const Nested nested = normaliser.nested(theta);
  const std::size_t batch = kDrawsAtOnce / (order.size() > 2 ? kNodesOfLine : 1);
  std::vector<double> points(uniforms.size(), std::nan(""));
  for (std::size_t first = 0; first < count; first += batch) {
    std::vector<Draw> draws;
    for (std::size_t row = first; row < std::min(first + batch, count); ++row) {
      draws.push_back({row, {}, whole});
    }
    for (const std::size_t k : order) {
      if (k != order.front()) move_inwards(nested, draws);
      std::optional<Cumulative> cumulative;
      const Branch* last = nullptr;
      for (Draw& draw : draws) {
        if (std::exchange(last, draw.line.get()) != draw.line.get()) {
          cumulative.emplace(draw.line->line, variables[k].is_whole);
        }
        draw.outer.push_back(cumulative->quantile(uniforms[k * count + draw.row], Side::kLower));
      }
    }
    for (const Draw& draw : draws) {
      for (std::size_t depth = 0; depth < order.size(); ++depth) {
        points[order[depth] * count + draw.row] = draw.outer[depth];
      }
    }
  }
  return points;
}

}  // namespace sanov
