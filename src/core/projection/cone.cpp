#include "cone.h"

#include <cmath>

namespace sanov {

Cone::Cone(const Face& face) : face_(face), balance_(face.network.nodes, -1), source_(face.size()) {
  std::vector<double> target;
  std::vector<double> centre;
  const auto add_bound = [&](Index j, double side, double value) {
    if (!std::isfinite(value)) return;
    if (side != 0) slacks_.push_back(length(bounds_));
    bounds_.push_back({j, side});
    // A power of two scales without rounding.
    scale_.push_back(std::ldexp(1.0, -std::ilogb(face.columns[j].spread) - 1));
    target.push_back(value * scale_.back());
    centre.push_back(std::abs(face.columns[j].centre) * scale_.back());
  };
  for (Index j = face.count_follows ? 1 : 0; j < face.width(); ++j) {
    const Column& column = face.columns[j];
    add_bound(j, column.is_equality() ? 0 : -1, column.lower);
    if (!column.is_equality()) add_bound(j, 1, column.upper);
  }
  for (Index node = 0; node < face.network.nodes; ++node) {
    if (face.forest.parent[node] < 0) continue;
    balance_[node] = length(target);
    target.push_back(face.supply[node]);
    centre.push_back(0);
  }
  face.network.for_each_cell([&](Index cell, Index, Index from, Index) { source_[cell] = from; });
  target_ = VectorView(target.data(), length(target));
  centre_ = VectorView(centre.data(), length(centre));
}

}  // namespace sanov
