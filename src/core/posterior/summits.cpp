#include "summits.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace sanov::integration {
namespace {

constexpr double kWeightyShare = 1e-4;
constexpr double kFloorDepth = 12;

// The shares of the way to a mode at which a valley is sought, and the least dip that counts.
constexpr std::array<double, 6> kWay{0, 0.02, 0.23, 0.5, 0.71, 1};
constexpr double kLeastDip = 0.01;

// A climb with no hope stops short of its top, so a low mode needs a valley that is deeper by this
// share of its own depth.
constexpr double kValleyShare = 0.1;

constexpr double kNudge = 0.01;
constexpr Index kMostNudged = 8192;

// In the box, where the way between two modes is more often straight.
Reals on_the_way(const Reals& from, const Reals& to, double share) {
  Reals z(from.size());
  for (Index i = 0; i < length(z); ++i) {
    z[i] = to_logit((1 - share) * from_logit(from[i]) + share * from_logit(to[i]));
  }
  return z;
}

// The highest may all be on the slopes of one broad mode, so the last quarter lie far apart.
void choose(std::vector<const Sighting*>& points, Index most) {
  if (length(points) <= most) return;
  Reals gaps(points.size(), kInfinity);
  for (Index k = 0; k < most; ++k) {
    if (4 * k >= 3 * most) {
      const Index farthest = std::max_element(gaps.begin() + k, gaps.end()) - gaps.begin();
      std::swap(points[k], points[farthest]);
      std::swap(gaps[k], gaps[farthest]);
    }
    const Reals chosen = from_logits(points[k]->z);
    for (Index i = k + 1; i < length(points); ++i) {
      double gap = 0;
      for (Index j = 0; j < length(chosen); ++j) {
        gap += std::abs(from_logit(points[i]->z[j]) - chosen[j]);
      }
      gaps[i] = std::min(gaps[i], gap);
    }
  }
  points.resize(most);
}

}  // namespace

std::vector<Mode> distinct_modes(const std::vector<Mode>& modes, const std::vector<Mode>& known) {
  std::vector<std::pair<double, Index>> order;
  for (Index i = 0; i < length(modes); ++i) {
    if (modes[i].value > -kInfinity) order.emplace_back(-modes[i].log_mass, i);
  }
  std::sort(order.begin(), order.end());
  std::vector<Mode> kept;
  for (const auto& entry : order) {
    const Mode& mode = modes[entry.second];
    const auto is_same = [&](const Mode& other) {
      return other.squared_distance(mode.z.data(), mode.row) < 1;
    };
    if (std::none_of(known.begin(), known.end(), is_same) &&
        std::none_of(kept.begin(), kept.end(), is_same)) {
      kept.push_back(mode);
    }
  }
  return kept;
}

bool Summits::is_weighty(Index i) const {
  return is_separate(i) && modes_[i].log_mass > log_mass_ + std::log(kWeightyShare);
}

double Summits::floor() const { return log_mass_ - kFloorDepth; }

std::vector<Mode> Summits::modes() const {
  std::vector<Mode> kept = distinct_modes(modes_, {});
  while (!kept.empty() && kept.back().log_mass < kept[0].log_mass - kNegligibleMode)
    kept.pop_back();
  return kept;
}

Index Summits::nearest(const Reals& z, Index row, Index among) const {
  Index best = -1;
  double least = kInfinity;
  for (Index i = 0; i < among; ++i) {
    const double distance = modes_[i].squared_distance(z.data(), row);
    if (distance < least) {
      best = i;
      least = distance;
    }
  }
  return best;
}

// How far the straight way from each point to its goal falls below both its ends. A goal that is
// lower than the point is itself such a fall.
Reals Summits::dips(const std::vector<Sighting>& points, const Indices& goals) {
  Batch batch;
  for (Index i = 0; i < length(points); ++i) {
    if (goals[i] < 0) continue;
    for (const double share : kWay) {
      batch.add(on_the_way(points[i].z, modes_[goals[i]].z, share), points[i].row);
    }
  }
  const std::vector<Evaluation> results =
      is_light_ ? surface_(batch, kSurvey) : surface_(batch, floor());
  Reals depths(points.size(), kInfinity);
  const Evaluation* way = results.data();
  for (Index i = 0; i < length(points); ++i) {
    if (goals[i] < 0) continue;
    const double ends = std::min(way[0].height, way[kWay.size() - 1].height);
    depths[i] = std::max(0.0, way[0].log_density - way[kWay.size() - 1].log_density);
    for (Index k = 0; k < length(kWay); ++k, ++way) {
      if (way->height < ends) depths[i] = std::max(depths[i], ends - way->height);
    }
  }
  return depths;
}

// Whether the density never falls on some way to the mode that first moves along one axis alone.
// That saves a long climb up a funnel, such as that of a location and a scale.
bool Summits::rises_by_a_corner(const Sighting& point, const Mode& mode) {
  for (Index axis = 0; axis < surface_.dimension(); ++axis) {
    Reals corner = point.z;
    corner[axis] = mode.z[axis];
    Batch batch;
    for (const double share : kWay) batch.add(on_the_way(point.z, corner, share), point.row);
    for (Index k = 2; k < length(kWay); ++k)
      batch.add(on_the_way(corner, mode.z, kWay[k]), point.row);
    const std::vector<Evaluation> way = surface_(batch, kSurvey);
    // The mode is that of the logits, so the way may fall by a little of all that it gains.
    const double allowed = kLeastDip * (1 + std::max(way.back().height - way[0].height, 0.0));
    double highest = way[0].height;
    const bool falls = std::any_of(way.begin(), way.end(), [&](const Evaluation& step) {
      highest = std::max(highest, step.height);
      return step.height < highest - allowed;
    });
    if (!falls && way[1].height >= way[0].height) return true;
  }
  return false;
}

void Summits::add(const std::vector<Mode>& climbed, double least) {
  const Index first = size();
  std::vector<Sighting> tops;
  Indices goals;
  for (Mode& mode : distinct_modes(climbed, modes_)) {
    tops.push_back({mode.z, mode.row});
    goals.push_back(nearest(mode.z, mode.row, size()));
    log_mass_ = log_sum(log_mass_, mode.log_mass);
    modes_.push_back(std::move(mode));
  }
  if (tops.empty()) return;
  const Reals depths = dips(tops, goals);
  double highest = -kInfinity;
  for (Index i = 0; i < size(); ++i) highest = std::max(highest, height(i));
  for (Index i = first; i < size(); ++i) {
    const bool has_valley = depths[i - first] > 1 + kValleyShare * (highest - height(i));
    is_separate_.push_back(has_valley && height(i) >= least ? 1 : 0);
  }
}

void Summits::climb_from(std::vector<Start> starts) {
  // One mode must be known in full before there is a floor for the others.
  while (modes_.empty() && !starts.empty()) {
    add(climb(surface_, {starts.front()}, -kInfinity, kNegligibleMode), -kInfinity);
    starts.erase(starts.begin());
  }
  add(climb(surface_, starts, floor(), kNegligibleMode, modes_), -kInfinity);
}

void Summits::climb_from(const std::vector<Sighting>& summits, Index most, double least) {
  Indices goals;
  for (const Sighting& point : summits) goals.push_back(nearest(point.z, point.row, size()));
  const Reals depths = dips(summits, goals);
  std::vector<std::vector<const Sighting*>> by_row(surface_.density().rows());
  for (Index i = 0; i < length(summits); ++i) {
    // A ray may only graze a hidden mode, with no valley between that and its own.
    const bool is_on_own_ray = goals[i] == summits[i].origin;
    if (depths[i] > kLeastDip || is_on_own_ray) by_row[summits[i].row].push_back(&summits[i]);
  }
  std::vector<Start> starts;
  for (std::vector<const Sighting*>& points : by_row) {
    choose(points, most);
    for (const Sighting* point : points) {
      const Index goal = goals[point - summits.data()];
      if (is_light_ && goal >= 0 && rises_by_a_corner(*point, modes_[goal])) continue;
      starts.push_back(start_among(point->z, point->row, point->spacing));
      starts.back().is_tentative = depths[point - summits.data()] <= kLeastDip;
    }
  }
  if (!modes_.empty()) {
    add(climb(surface_, starts, floor(), kNegligibleMode, modes_), least);
    return;
  }
  // Full values far from the data are costly, so the first climbs are on a survey's.
  const std::vector<Mode> rough = climb(surface_, starts, kSurvey, kNegligibleMode);
  starts.clear();
  for (const Mode& mode : distinct_modes(rough, {})) starts.push_back(start_from(mode));
  climb_from(starts);
  for (Index i = 1; i < size(); ++i) {
    if (height(i) < least) is_separate_[i] = 0;
  }
}

std::vector<Sighting> Summits::facing_away(const std::vector<Sighting>& points) {
  const Index stride = 1 + (length(points) - 1) / kMostNudged;
  Batch batch;
  Indices tried;
  for (Index i = 0; i < length(points); i += stride) {
    const Index goal = nearest(points[i].z, points[i].row, size());
    if (goal < 0) continue;
    batch.add(on_the_way(points[i].z, modes_[goal].z, kNudge), points[i].row);
    tried.push_back(i);
  }
  const std::vector<Evaluation> results = surface_(batch, kSurvey);
  std::vector<Sighting> away;
  for (Index k = 0; k < length(tried); ++k) {
    if (results[k].height < points[tried[k]].height - kLeastDip) away.push_back(points[tried[k]]);
  }
  return away;
}

}  // namespace sanov::integration
