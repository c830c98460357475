#include "face.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "../kernel/kernel.h"
#include "hull.h"
#include "rank.h"

namespace sanov {
namespace {

// Applies each way of shrinking the problem, cheapest first, until none does anything. Once the
// target has been found on a facet, later misses are rounding error.
class Reduction {
 public:
  Reduction(const Problem& problem, const Mask& possible)
      : problem_(problem), lower_(problem.lower), upper_(problem.upper) {
    face_.cells = which(possible);
    possible_ = face_.size();
    for (Index cell = length(possible); cell < problem.network.cells(); ++cell) {
      face_.cells.push_back(cell);
    }
    face_.network = problem.network.subset(face_.cells);
    face_.supply = problem.supply;
    face_.infinite_multipliers = Vector::Zero(problem.h.cols());
    components_ = which(Mask(problem.h.cols(), 1));
    ranges_.setZero(problem.h.cols());
  }

  Face run(Monitor& monitor) {
    while (face_.status != Status::kInfeasible) {
      monitor.checkpoint();
      const bool changed = follow_flows() || tabulate() || drop_redundant() || shrink(monitor);
      if (!changed) break;
    }
    if (face_.status == Status::kOptimal && observed() < possible_)
      face_.status = Status::kBoundary;
    return std::move(face_);
  }

 private:
  Index observed() const {
    return std::lower_bound(face_.cells.begin(), face_.cells.end(), problem_.observed_cells()) -
           face_.cells.begin();
  }

  bool refuse() {
    face_.status = Status::kInfeasible;
    return true;
  }

  bool keep_cells(const Mask& mask) {
    const Indices kept = which(mask);
    if (length(kept) == face_.size()) return false;
    face_.network = face_.network.subset(kept);
    for (Index i = 0; i < length(kept); ++i) face_.cells[i] = face_.cells[kept[i]];
    face_.cells.resize(kept.size());
    return true;
  }

  void mark_infinite(Index component, double direction) {
    double& sign = face_.infinite_multipliers[component];
    if (sign == 0 && direction != 0) sign = std::copysign(1, direction);
  }

  // Any flow is a sum of cycles and of routes from supply to demand. Under forgetting, cycles
  // supply flow too.
  bool follow_flows() {
    const bool forgets = face_.network.forget < 1;
    if (forgets) {
      keep_cells(on_routes(face_.network, Vector::Ones(face_.supply.size()), -face_.supply));
    } else if (problem_.is_chain()) {
      Mask usable = on_cycles(face_.network);
      if (std::count(usable.begin(), usable.end(), 0) > 0) {
        const Mask routes = on_routes(face_.network, face_.supply, -face_.supply);
        for (Index cell = 0; cell < length(usable); ++cell) usable[cell] |= routes[cell];
        keep_cells(usable);
      }
    }
    face_.forest = spanning_forest(face_.network);
    Vector balance = Vector::Zero(face_.network.nodes);
    for (Index node = 0; node < balance.size(); ++node) {
      balance[face_.forest.root[node]] += face_.supply[node];
    }
    if (forgets) {
      for (const Index node : face_.network.from) balance[face_.forest.root[node]] = 0;
    }
    const bool balanced = balance.lpNorm<1>() <= kAgreement * face_.supply.lpNorm<1>();
    return (observed() == 0 || !balanced) && refuse();
  }

  // Builds the columns and their centred features, unless a bound at the very edge of a
  // component's range, such as a share of zero, first rules cells out.
  bool tabulate() {
    std::stable_partition(components_.begin(), components_.end(),
                          [&](Index j) { return lower_[j] == upper_[j]; });
    const Index size = observed();
    face_.columns = {Column()};
    face_.features.resize(padded(face_.size()), 1 + length(components_));
    face_.features.bottomRows(face_.features.rows() - size).setZero();
    face_.features.col(0).head(size).setOnes();
    for (const Index j : components_) {
      auto values = face_.features.col(face_.width()).head(size);
      const bool whole = size == problem_.observed_cells();
      for (Index i = 0; i < size && !whole; ++i) values[i] = problem_.h(face_.cells[i], j);
      const VectorView raw(whole ? problem_.h.col(j).data() : values.data(), size);
      const auto [least, most] = kernel().range(raw.data(), size);
      ranges_[j] = std::max(ranges_[j], most - least);
      const double margin = kAgreement * (most - least) + hidden_ * ranges_[j] +
                            kRounding * std::max(std::abs(least), std::abs(most));
      if (!face_.known_feasible && (lower_[j] > most + margin || upper_[j] < least - margin))
        return refuse();
      if (least < most && (upper_[j] == least || lower_[j] == most)) {
        const double edge = upper_[j] == least ? least : most;
        mark_infinite(j, edge == least ? -1 : 1);
        Mask at_edge(face_.size(), 1);
        for (Index i = 0; i < size; ++i) at_edge[i] = static_cast<std::uint8_t>(raw[i] == edge);
        allow_for_hidden_mass(
            edge, (raw.array() == edge).select(kInfinity, (raw.array() - edge).abs()).minCoeff());
        return keep_cells(at_edge);
      }
      if (lower_[j] <= least && upper_[j] >= most) continue;
      face_.columns.push_back(describe(j, least, most));
      values = raw.array() - face_.columns.back().centre;
    }
    face_.features.conservativeResize(Eigen::NoChange, face_.width());
    return false;
  }

  // A mean that rounds onto an edge may still owe a trace to cells `gap` away, which other means
  // show.
  void allow_for_hidden_mass(double edge, double gap) {
    const double hidden = std::min(kRounding * std::abs(edge) / gap, kAgreement);
    if (hidden <= hidden_) return;
    hidden_ = hidden;
    for (const Index j : components_) {
      const auto values = problem_.h.col(j);
      for (Index i = 1, size = observed(); i < size; ++i) {
        ranges_[j] =
            std::max(ranges_[j], std::abs(values[face_.cells[i]] - values[face_.cells[0]]));
      }
    }
  }

  Column describe(Index j, double least, double most) const {
    const double lower = lower_[j];
    const double upper = upper_[j];
    Column column{j, lower, 0, 0, 0, 0};
    column.is_event = !problem_.events.is_event.empty() && problem_.events.is_event[j] != 0;
    if (lower < upper) {
      // Only a bound that cuts the range can bind.
      const bool from_below = lower > least;
      const bool from_above = upper < most;
      if (!from_below || (from_above && std::abs(upper) < std::abs(lower))) column.centre = upper;
      column.lower = from_below ? lower - column.centre : -kInfinity;
      column.upper = from_above ? upper - column.centre : kInfinity;
      // The window opens without a jump as the interval grows to cover the whole range.
      const double covered = (std::min(upper, most) - std::max(lower, least)) / (most - least);
      column.window = covered < 1 ? (upper - lower) / (1 - covered) : kInfinity;
    }
    column.spread = std::max(most - column.centre, column.centre - least);
    column.rounding = hidden_ * ranges_[j] + kRounding * std::abs(column.centre);
    return column;
  }

  bool drop_redundant() {
    const Redundancy redundancy = find_redundancy(face_);
    if (redundancy.contradicts && !face_.known_feasible) return refuse();
    face_.count_follows = redundancy.count_follows;
    if (length(redundancy.columns) == face_.width()) return false;
    components_.clear();
    for (const Column& column : redundancy.columns) {
      if (column.component < 0) continue;
      components_.push_back(column.component);
      double& lower = lower_[column.component];
      double& upper = upper_[column.component];
      if (std::isfinite(column.lower)) lower = column.lower + column.centre;
      if (std::isfinite(column.upper)) upper = column.upper + column.centre;
    }
    return true;
  }

  bool shrink(Monitor& monitor) {
    if (problem_.is_interior || (face_.width() == 1 && face_.supply.isZero(0))) return false;
    const Location location = locate_target(face_, monitor);
    if (location.side == Location::Side::kOutside && !face_.known_feasible) return refuse();
    if (location.side != Location::Side::kUnknown) face_.known_feasible = true;
    if (location.on_facet.empty()) return false;
    const bool fewer_cells = keep_cells(location.on_facet);
    for (Index i = 1; i < face_.width(); ++i) {
      const Index j = face_.columns[i].component;
      if (location.tight[i] < 0) upper_[j] = lower_[j];
      if (location.tight[i] > 0) lower_[j] = upper_[j];
      if (fewer_cells) mark_infinite(j, -location.normal[i]);
    }
    return fewer_cells || !location.tight.isZero(0);
  }

  const Problem& problem_;
  Vector lower_;
  Vector upper_;
  Vector ranges_;              // Of each component, before any cells went.
  double hidden_ = kRounding;  // The mass that those cells could hold without moving a mean.
  Indices components_;
  Index possible_;
  Face face_;
};

}  // namespace

Index Face::equalities() const {
  return std::count_if(columns.begin(), columns.end(),
                       [](const Column& column) { return column.is_equality(); });
}

bool Face::has_events() const {
  return std::any_of(columns.begin(), columns.end(),
                     [](const Column& column) { return column.is_event; });
}

bool Face::has_tied_parts() const {
  const auto in_other_part = [&](Index node) {
    return forest.root[node] != forest.root[network.from[0]];
  };
  return network.forget < 1 && std::any_of(network.from.begin(), network.from.end(), in_other_part);
}

Face find_face(const Problem& problem, const Mask& possible, Monitor& monitor) {
  return Reduction(problem, possible).run(monitor);
}

}  // namespace sanov
