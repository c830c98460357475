#include "open_ranges.h"

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

// A proper posterior has fallen by more than this at a remote value, even from two observations.
constexpr double kLeastFall = 3;

// A top that is this share of the way to a remote value is far from where the range was placed.
constexpr double kOffCentre = 0.25;

void centre_ranges(ParameterMap& map, const double* theta) {
  for (ParameterRange& range : map.ranges) {
    if (!range.is_open() || range.prior == RangePrior::kNormal) continue;
    range.centre_on(theta[range.parameter]);
    if (range.unit < 0) continue;
    const auto is_unit = [&](const ParameterRange& other) {
      return other.parameter == range.unit && other.is_open();
    };
    const bool is_free = std::any_of(map.ranges.begin(), map.ranges.end(), is_unit);
    const double scale = is_free ? theta[range.unit] : map.rows(range.unit, 0);
    if (scale > 0 && scale < kInfinity) range.scale = scale;
  }
}

}  // namespace

void place_ranges(ParameterMap& map, const Terms& terms) {
  const TermTraits* largest = nullptr;
  for (const TermPointer& term : terms) {
    const TermTraits& traits = term->traits();
    if (traits.starts.empty() || length(traits.starts.front()) != map.rows.rows()) continue;
    if (largest == nullptr || traits.n > largest->n) largest = &traits;
  }
  if (largest != nullptr) centre_ranges(map, largest->starts.front().data());
}

void place_ranges(ParameterMap& map, const Runaway& runaway) {
  centre_ranges(map, runaway.theta.data());
}

// A location follows its scale outwards, so a scale that has gone half as far takes the blame.
std::optional<Index> WatchedDensity::remote_axis(const double* u) const {
  // No position this near the middle is remote, and nearly all of them are.
  constexpr double kCentral = 0.499;
  if (std::all_of(u, u + dimension(), [](double x) { return std::abs(x - 0.5) < kCentral; }))
    return {};
  Index blamed = 0;
  double most_blame = 0;
  bool is_remote = false;
  for (Index axis = 0; axis < dimension(); ++axis) {
    const ParameterRange& range = map_.ranges[axis];
    if (!range.may_be_improper()) continue;
    const double remoteness = range.remoteness(u[axis]);
    is_remote = is_remote || remoteness > 1;
    const double blame = range.is_line() ? remoteness / 2 : remoteness;
    if (blame > most_blame) blamed = axis;
    most_blame = std::max(most_blame, blame);
  }
  return is_remote ? std::optional(blamed) : std::nullopt;
}

std::vector<Value> WatchedDensity::operator()(const Points& points, double floor) {
  std::vector<Value> values = density_(points, floor);
  double highest_remote = -kInfinity;
  Index blamed = 0;
  for (Index j = 0; j < length(values); ++j) {
    if (!is_solved(values[j].status)) continue;
    const double* u = points.u.col(j).data();
    double slope = 1;  // On the logits, where every peak has a width of about one or less.
    for (Index axis = 0; axis < dimension(); ++axis) slope *= u[axis] * (1 - u[axis]);
    const double height = values[j].log_density() + std::log(slope);
    if (height > highest_) {
      highest_ = height;
      top_.assign(u, u + dimension());
      top_row_ = points.row[j];
    }
    if (const std::optional<Index> axis = remote_axis(u); axis && height > highest_remote) {
      highest_remote = height;
      blamed = *axis;
    }
  }
  if (!(highest_remote > highest_ - kLeastFall)) return values;
  const bool has_moved = map_.ranges[blamed].remoteness(top_[blamed]) > kOffCentre;
  throw Runaway(blamed, map_.theta(top_.data(), top_row_), has_moved);
}

}  // namespace sanov
