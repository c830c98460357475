#include "open_ranges.h"

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

// A proper posterior has fallen by more than this at a remote value, even from two observations.
constexpr double kLeastFall = 3;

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
  Index highest = 0;
  for (Index j = 0; j < length(values); ++j) {
    if (!is_solved(values[j].status)) continue;
    const double* u = points.u.col(j).data();
    double slope = 1;  // On the logits, where every peak has a width of about one or less.
    for (Index axis = 0; axis < dimension(); ++axis) slope *= u[axis] * (1 - u[axis]);
    const double height = values[j].log_density() + std::log(slope);
    if (!remote_axis(u)) {
      highest_near_ = std::max(highest_near_, height);
    } else if (height > highest_remote) {
      highest_remote = height;
      highest = j;
    }
  }
  if (!(highest_remote > highest_near_ - kLeastFall)) return values;
  const double* u = points.u.col(highest).data();
  throw Runaway(remote_axis(u).value_or(0), map_.theta(u, points.row[highest]),
                highest_remote > highest_near_ + kLeastFall);
}

}  // namespace sanov
