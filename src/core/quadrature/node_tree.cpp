#include "node_tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "../family/special.h"

namespace sanov {

// A line that has no mass takes its neighbour's nodes, since another model may have some there.
NodeTree::NodeTree(BranchPointer branch, std::size_t lines_inside)
    : origin_(std::move(branch)), segments_(origin_->line.segments()) {
  const LineIntegral& line = origin_->line;
  const std::vector<double>& nodes = segments_.points();
  for (const Segments::Piece& piece : segments_.pieces()) {
    for (std::size_t i = piece.first; piece.closed && i < piece.first + piece.count; ++i) {
      const double plain = std::exp(line.log_value(nodes[i]) - line.log_total());
      if (plain > 0) factors_[nodes[i]] = line.shares()[i] / (plain * segments_.weights()[i]);
    }
  }
  for (std::size_t i = 0; lines_inside > 0 && i < nodes.size(); ++i) {
    double distance = kEndless;
    inner_.emplace_back(origin_->nearest(nodes[i], distance)->shared_from_this(), lines_inside - 1);
  }
  count();
}

std::size_t NodeTree::count() {
  size_ = inner_.empty() ? segments_.points().size() : 0;
  for (NodeTree& tree : inner_) size_ += tree.count();
  return size_;
}

void NodeTree::write(double* const* columns, std::size_t first, double* weights) const {
  for (std::size_t i = 0; i < segments_.points().size(); ++i) {
    const double x = segments_.points()[i];
    const auto factor = factors_.find(x);
    const double weight = segments_.weights()[i] * (factor == factors_.end() ? 1 : factor->second);
    if (!inner_.empty()) inner_[i].write(columns + 1, first, weights);
    for (const std::size_t end = first + (inner_.empty() ? 1 : inner_[i].size_); first < end;
         ++first) {
      (*columns)[first] = x;
      weights[first] *= weight;
    }
  }
}

void NodeTree::set_level(int level) {
  for (NodeTree& tree : inner_) tree.set_level(level);
  const std::vector<double> old = segments_.points();
  segments_.set_level(level);
  std::vector<double> outer;
  std::vector<Added> added;
  follow_nodes(old, outer, added);
}

double NodeTree::error(const double* mass, double noise) {
  if (inner_.empty()) return segments_.error(mass, noise);
  double total = 0;
  std::vector<double> sums;
  for (NodeTree& tree : inner_) {
    total += tree.error(mass, noise);
    sums.push_back(std::accumulate(mass, mass + tree.size_, 0.0));
    mass += tree.size_;
  }
  return total + segments_.error(sums.data(), noise);
}

// After the nodes of this line have changed from the `old` ones.
void NodeTree::follow_nodes(const std::vector<double>& old, std::vector<double>& outer,
                            std::vector<Added>& added) {
  if (inner_.empty()) return;
  const std::vector<NodeTree> before = std::exchange(inner_, {});
  inner_.reserve(segments_.points().size());
  for (const double x : segments_.points()) {
    auto nearest = std::lower_bound(old.begin(), old.end() - 1, x);
    if (nearest != old.begin() && x - *(nearest - 1) < *nearest - x) --nearest;
    inner_.push_back(before[nearest - old.begin()]);
    if (*nearest == x) continue;
    added.push_back({outer, &inner_.back()});
    added.back().outer.push_back(x);
  }
}

bool NodeTree::refine(double tolerance, std::vector<double>& outer, std::vector<Added>& added) {
  const std::vector<double> old = segments_.points();
  const double own = inner_.empty() ? tolerance : tolerance / 2;
  bool changed = segments_.refine(own);
  if (changed) follow_nodes(old, outer, added);
  const std::vector<double>& nodes = segments_.points();
  for (std::size_t i = 0; i < inner_.size(); ++i) {
    // A copy has its neighbour's errors, which are likely to be its own too.
    std::vector<Added> within_copy;
    const bool is_copy = !std::binary_search(old.begin(), old.end(), nodes[i]);
    outer.push_back(nodes[i]);
    changed |= inner_[i].refine(own / static_cast<double>(inner_.size()), outer,
                                is_copy ? within_copy : added);
    outer.pop_back();
  }
  return changed;
}

bool NodeTree::refine_around(const std::vector<std::size_t>& nodes, std::vector<double>& outer,
                             std::vector<Added>& added) {
  if (inner_.empty()) return segments_.refine_around(nodes);
  const std::vector<double> old = segments_.points();
  std::vector<std::size_t> lines;
  bool changed = false;
  for (std::size_t i = 0, first = 0; i < inner_.size(); first += inner_[i++].size_) {
    std::vector<std::size_t> own;
    for (const std::size_t node : nodes) {
      if (node >= first && node < first + inner_[i].size_) own.push_back(node - first);
    }
    if (own.empty()) continue;
    lines.push_back(i);
    std::vector<Added> within;
    changed |= inner_[i].refine_around(own, outer, within);
  }
  if (!segments_.refine_around(lines)) return changed;
  follow_nodes(old, outer, added);
  return true;
}

}  // namespace sanov
