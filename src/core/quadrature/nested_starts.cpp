// Where lines start, and where they probe. Their rounds are in nested.cpp.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "../family/special.h"
#include "nested.h"
#include "scan.h"

namespace sanov {
namespace {

// One line pays for each call of the function, and many lines for each point.
constexpr int kSectionsAlone = 96;
constexpr int kSectionsAmongMany = 24;

// A warm start with a larger error than this has lost the mass.
constexpr double kLost = 1e-3;

// A scan spans this many decades either way with nothing to go on, and this many beside a line.
constexpr int kWideDecades = 30;
constexpr int kNearDecades = 6;

// Relative steps from a likely value, which may be the edge of a narrow stretch of mass.
constexpr double kBeside[] = {0, -1e-9, 1e-9, -1e-4, 1e-4};

// Even probes across the data, for a peak that moves between and beside them.
constexpr int kEvenProbes = 96;

// One variable is also probed around its mass, for a remote peak. It is probed more closely at its
// first value, and where it has several peaks already.
constexpr double kNearestAround = 0.1;
constexpr int kDecadesAround = 4;
constexpr int kStepsAround = 70;
constexpr int kCloseStepsAround = 250;

// An inner line is probed at this many of the observations nearest to it.
constexpr std::size_t kNearestPlaces = 2;

// No more counts than the rule gives a node each.
constexpr double kListedPanel = 64;

// The search for the middle of several variables' mass starts from the best of about so many
// points.
constexpr double kFirstPoints = 20000;
constexpr int kSweeps = 3;
constexpr double kSweepTolerance = 1e-4;

template <typename More>
void append(std::vector<double>& points, const More& more) {
  points.insert(points.end(), std::begin(more), std::end(more));
}

}  // namespace

Line Nested::line(std::size_t depth) const {
  return {variable(depth).range, variable(depth).is_whole, tolerance_,
          order_.size() == 1 ? kSectionsAlone : kSectionsAmongMany};
}

// A probe of an outer line costs a whole inner one, so it has fewer.
std::vector<double> Nested::probes(const Task& task) const {
  const std::size_t depth = task.outer.size();
  const std::vector<double>& places = variable(depth).places;
  std::vector<double> probes = depth + 1 == order_.size() ? likely_ : std::vector<double>();
  if (task.like != nullptr) append(probes, task.like->peaks);
  if (depth == 0) {
    append(probes, places);
  } else {
    std::vector<std::pair<double, double>> near;
    for (std::size_t i = 0; i < places.size(); ++i) {
      near.emplace_back(std::abs(variable(depth - 1).places[i] - task.outer.back()), places[i]);
    }
    std::sort(near.begin(), near.end());
    near.resize(std::min(near.size(), kNearestPlaces));
    for (const auto& entry : near) probes.push_back(entry.second);
  }
  if (order_.size() == 1 && !places.empty() && !task.range) {
    const auto [least, most] = std::minmax_element(places.begin(), places.end());
    for (int i = 0; i <= kEvenProbes; ++i) {
      probes.push_back(*least + (*most - *least) * (2.0 * i / kEvenProbes - 0.5));
    }
  }
  if (order_.size() == 1 && task.like != nullptr && !task.range) {
    const Branch& like = *task.like;
    const int steps = like.is_cold || like.peaks.size() > 1 ? kCloseStepsAround : kStepsAround;
    append(probes, points_around(like.landmarks[like.landmarks.size() / 2],
                                 kNearestAround * like.spread, kDecadesAround, steps));
  }
  return probes;
}

std::vector<double> Nested::wide_scan(const Variable& variable) const {
  std::vector<double> points = scan_points(variable.range, 0, 1, kWideDecades);
  for (const double x : likely_) {
    for (const double step : kBeside) points.push_back(x * (1 + step));
  }
  append(points, variable.places);
  return points;
}

// Kinks are sought afresh unless that is dear, and they may well have stayed where they were.
Nested::Attempt Nested::first_attempt(const Task& task) const {
  if (task.like == nullptr || !task.like->has_mass()) return Attempt::kScan;
  const Segments& segments = task.like->line.segments();
  const bool keeps_kinks = segments.kinks().empty() || (task.is_same_line && order_.size() > 1);
  const Interval whole =
      Panels(variable(task.outer.size()).range, variable(task.outer.size()).is_whole).range();
  const bool is_same_range = !task.range && segments.range(0).lower == whole.lower &&
                             segments.range(segments.kinks().size()).upper == whole.upper;
  return keeps_kinks && is_same_range && segments.pieces().size() <= task.like->most_pieces
             ? Attempt::kPanels
             : Attempt::kLandmarks;
}

LineIntegral Nested::begin(const Task& task, Attempt attempt) const {
  const std::size_t depth = task.outer.size();
  Line own = line(depth);
  LineStart start{std::nullopt, probes(task)};
  if (task.range) {
    own.range = *task.range;
    start.segments.emplace(own.range, own.is_whole, task.like->line.segments().breaks());
    for (const Kink& kink : task.like->line.segments().kinks()) start.segments->divide_at(kink);
  } else if (variable(depth).is_listed) {
    std::vector<double> breaks{own.range.lower - 1};
    while (breaks.back() < own.range.upper) breaks.push_back(breaks.back() + kListedPanel);
    return {own, {Segments(own.range, true, breaks), {}}};
  } else if (attempt == Attempt::kPanels) {
    start.segments = task.like->line.segments();
  } else if (attempt == Attempt::kLandmarks) {
    start.segments.emplace(own.range, own.is_whole, task.like->landmarks);
  } else if (task.like != nullptr && task.like->has_mass()) {
    const std::vector<double>& marks = task.like->landmarks;
    append(start.probes,
           scan_points(own.range, marks[marks.size() / 2],
                       marks.back() - marks.front() + (own.is_whole ? 1 : 0), kNearDecades));
    append(start.probes, task.outer);
  } else {
    append(start.probes, wide_scan(variable(depth)));
    if (task.is_last_resort) {
      append(start.probes,
             points_around(0, std::pow(10.0, -kWideDecades), 2 * kWideDecades, kStepsAround));
    }
  }
  if (attempt != Attempt::kScan && task.is_same_line) {
    const bool has_kinks = !task.like->line.segments().kinks().empty();
    if (has_kinks && attempt == Attempt::kPanels) start.patience = own.tolerance;
    if (!has_kinks && depth == 0) start.patience = kLost;
  }
  return {own, std::move(start)};
}

// The highest of a coarse lattice of points, by variable.
std::vector<double> Nested::first_centre() const {
  const auto dimensions = static_cast<double>(variables_.size());
  const auto most = static_cast<std::size_t>(std::max(std::pow(kFirstPoints, 1 / dimensions), 2.0));
  std::vector<std::vector<double>> axes;
  std::size_t count = 1;
  for (const Variable& own : variables_) {
    std::vector<double> tried = own.places;
    tried.resize(std::min(tried.size(), most / 4));
    append(tried, scan_points(own.range, 0, 1, 1));
    append(tried, likely_);
    append(tried, wide_scan(own));
    std::vector<double>& axis = axes.emplace_back();
    for (double x : tried) {
      if (own.is_whole) x = std::clamp(std::round(x), own.range.lower, own.range.upper);
      const bool is_new = std::find(axis.begin(), axis.end(), x) == axis.end();
      const bool is_inside = own.is_whole ? std::isfinite(x) : own.range.holds(x);
      if (axis.size() < most && is_new && is_inside) axis.push_back(x);
    }
    count *= axis.size();
  }
  std::vector<double> points;
  std::size_t stride = 1;
  for (const std::vector<double>& axis : axes) {
    for (std::size_t i = 0; i < count; ++i) points.push_back(axis[i / stride % axis.size()]);
    stride *= axis.size();
  }
  std::vector<double> values(count);
  integrand_(points, count, values.data());
  for (double& value : values) value = std::isfinite(value) ? value : -kEndless;
  const std::size_t best = std::max_element(values.begin(), values.end()) - values.begin();
  std::vector<double> centre;
  for (std::size_t k = 0; k < axes.size(); ++k) centre.push_back(points[k * count + best]);
  return centre;
}

// Moves each variable in turn to its median given the others. The last of those lines, one inside
// another, are a start from which the integral itself can follow the mass.
BranchPointer Nested::locate() const {
  std::vector<double> centre = first_centre();
  std::vector<BranchPointer> lines(order_.size());
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (std::size_t depth = 0; depth < order_.size(); ++depth) {
      const std::size_t k = order_[depth];
      const auto along = [&](const std::vector<double>& x, std::size_t count, double* out) {
        std::vector<double> points;
        for (const double value : centre) points.insert(points.end(), count, value);
        std::copy(x.begin(), x.end(), &points[k * count]);
        integrand_(points, count, out);
      };
      const std::vector<Variable> one{variables_[k]};
      const double tolerance = sweep + 1 < kSweeps ? kSweepTolerance : tolerance_;
      lines[depth] = Nested(one, {0}, tolerance, along, likely_).integrate(lines[depth].get());
      const std::vector<double>& marks = lines[depth]->landmarks;
      if (!marks.empty()) centre[k] = marks[marks.size() / 2];
      if (lines[depth]->line.log_total() == kEndless) return lines[depth];
    }
  }
  BranchPointer inner;
  for (std::size_t depth = order_.size(); depth-- > 0;) {
    const auto branch = std::make_shared<Branch>(*lines[depth]);
    branch->fault.reset();
    if (inner) branch->inner[centre[order_[depth]]] = inner;
    inner = branch;
  }
  return inner;
}

}  // namespace sanov
