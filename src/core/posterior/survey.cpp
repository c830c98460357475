#include "survey.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace sanov::integration {
namespace {

// These go by dimension, the last serving for any more. A summit is the highest of a ball that
// holds a few points; in many dimensions, one that held more would span the box.
constexpr std::array<double, 4> kPointsInBall{3, 6, 4, 2};
// A narrower mode fills a fixed angle at any distance, and so ever fewer of the directions.
constexpr std::array<double, 5> kRays{0, 20, 96, 256, 512};
constexpr std::array<double, 2> kRayGrowth{1.2, 1.5};

// Many modes share the rays of this many, but each keeps some.
constexpr double kModesWithAllRays = 8;
constexpr double kLeastShareOfRays = 0.2;

constexpr double kStagger = 0.618034;

constexpr Index kMostSummits = 2048;
constexpr double kLeastRise = 0.01;
constexpr double kShortestRay = 1e-12;

// Under one mode, the log of the depth below it grows steadily along a ray. A narrower mode that
// the ray only grazes makes that growth lag by this much, and then catch up by twice as much.
constexpr double kLag = 0.1;

constexpr double kBroadSpread = 0.7;
constexpr double kEdgeStep = 1.5;
constexpr int kEdgeSteps = 16;
constexpr double kEdgeSpacing = 0.1;

template <std::size_t size>
double by_dimension(const std::array<double, size>& table, Index dimension) {
  return table[std::min<Index>(dimension, size) - 1];
}

void evaluate(Surface& surface, std::vector<Sighting>& points, double floor) {
  Batch batch;
  for (const Sighting& point : points) batch.add(point.z, point.row);
  const std::vector<Evaluation> results = surface(batch, floor);
  for (Index i = 0; i < length(points); ++i) points[i].height = results[i].height;
}

std::vector<Sighting> highest_first(std::vector<Sighting>& points, bool only_summits) {
  std::vector<std::pair<double, Index>> order;
  for (Index i = 0; i < length(points); ++i) {
    if (points[i].height > -kInfinity && (points[i].is_summit || !only_summits)) {
      order.emplace_back(-points[i].height, i);
    }
  }
  std::sort(order.begin(), order.end());
  std::vector<Sighting> sorted;
  sorted.reserve(order.size());
  for (const auto& entry : order) sorted.push_back(std::move(points[entry.second]));
  return sorted;
}

// Even points in an order that keeps neighbours together: to and fro along strips of the first
// axis.
std::vector<Reals> design(Index size, Index dimension) {
  const EvenPoints even(size, dimension);
  const double strips = std::ceil(std::pow(size, 1 / static_cast<double>(dimension)));
  std::vector<Reals> points(size, Reals(dimension));
  std::vector<std::pair<double, Index>> order;
  for (Index i = 0; i < size; ++i) {
    even.get(i, points[i].data());
    double key = 0;
    for (Index axis = dimension - 1; axis >= 0; --axis) {
      const double u = std::fmod(key, 2) == 0 ? points[i][axis] : 1 - points[i][axis];
      key = axis > 0 ? key * strips + std::floor(u * strips) : key + u;
    }
    order.emplace_back(key, i);
  }
  std::sort(order.begin(), order.end());
  std::vector<Reals> sorted;
  sorted.reserve(size);
  for (const auto& entry : order) sorted.push_back(std::move(points[entry.second]));
  return sorted;
}

void mark_summits(const std::vector<Reals>& places, Sighting* points) {
  const Index size = length(places);
  const Index dimension = length(places[0]);
  if (dimension == 1) {
    for (Index i = 0; i < size; ++i) {
      points[i].is_summit = (i == 0 || points[i].height > points[i - 1].height) &&
                            (i + 1 == size || points[i].height >= points[i + 1].height);
    }
    return;
  }
  std::vector<std::pair<double, Index>> order;
  for (Index i = 0; i < size; ++i) order.emplace_back(-points[i].height, i);
  std::sort(order.begin(), order.end());
  const double half = static_cast<double>(dimension) / 2;
  const double ball = std::pow(kTwoPi / 2, half) / std::tgamma(half + 1);
  const double squared_radius =
      std::pow(by_dimension(kPointsInBall, dimension) / static_cast<double>(size) / ball, 1 / half);
  for (Index i = 0; i < std::min(size, kMostSummits); ++i) {
    const Reals& place = places[order[i].second];
    points[order[i].second].is_summit =
        std::none_of(order.begin(), order.begin() + i, [&](const auto& higher) {
          double sum = 0;
          for (Index axis = 0; axis < dimension; ++axis) {
            const double gap = place[axis] - places[higher.second][axis];
            sum += gap * gap;
          }
          return sum < squared_radius;
        });
  }
}

// The axes of the box; the diagonals of each pair, along which two labels would switch; and `count`
// more that are even in the mode's own shape, whose `root` in the box is given.
std::vector<Reals> ray_directions(const Square& root, Index count) {
  const Index dimension = root.size();
  std::vector<Reals> directions;
  for (Index i = 0; i < dimension; ++i) {
    for (Index j = 0; j <= i; ++j) {
      for (int signs = 0; signs < (i == j ? 2 : 4); ++signs) {
        Reals& direction = directions.emplace_back(dimension);
        direction[j] = signs < 2 ? 1 : -1;
        direction[i] = signs % 2 == 0 ? 1 : -1;
      }
    }
  }
  Reals scores(dimension + 1);
  const EvenPoints even(count, dimension + dimension % 2);
  for (Index k = 0; k < count; ++k) {
    even.get(k, scores.data());
    to_normal_scores(scores.data(), dimension);
    Reals& direction = directions.emplace_back(dimension);
    root.add_product(scores.data(), direction.data());
    double sum = 0;
    for (const double x : direction) sum += x * x;
    for (double& x : direction) x /= std::sqrt(sum);
  }
  return directions;
}

void mark_ray(Sighting* ray, Index size, double top) {
  const auto growth = [&](Index i) {
    return std::log(std::max(top - ray[i].height, 1.0) / std::max(top - ray[i - 1].height, 1.0));
  };
  for (Index i = 1; i < size; ++i) {
    ray[i].is_summit = ray[i].height > ray[i - 1].height + kLeastRise &&
                       (i + 1 == size || ray[i].height >= ray[i + 1].height);
    if (ray[i].is_summit || i < 2 || !(growth(i) < growth(i - 1) - kLag)) continue;
    for (Index j = i + 1; j < std::min(i + 3, size) && ray[j].height > -kInfinity; ++j) {
      if (growth(j) > growth(i) + 2 * kLag) ray[i].is_summit = true;
    }
  }
}

}  // namespace

std::vector<Sighting> survey(Surface& surface, const std::vector<Region>& regions, Index size) {
  const Index dimension = surface.dimension();
  const std::vector<Reals> places = design(size, dimension);
  const double spacing = std::pow(size, -1 / static_cast<double>(dimension));
  std::vector<Sighting> points;
  for (const Region& region : regions) {
    for (Reals z : places) {
      for (Index axis = 0; axis < dimension; ++axis) {
        const double lower = std::max(region.centre[axis] - region.reach, 0.0);
        const double upper = std::min(region.centre[axis] + region.reach, 1.0);
        z[axis] = to_logit(lower + z[axis] * (upper - lower));
      }
      points.push_back({std::move(z), region.row, 2 * region.reach * spacing});
    }
  }
  evaluate(surface, points, kSurvey);
  for (Index i = 0; i < length(regions); ++i) mark_summits(places, &points[i * size]);
  return highest_first(points, false);
}

std::vector<Sighting> look_along_rays(Surface& surface, const std::vector<Mode>& modes,
                                      const Indices& chosen, double floor) {
  const Index dimension = surface.dimension();
  const auto sharing = static_cast<double>(chosen.size());
  const double share = sharing > 1 ? std::max(kModesWithAllRays / sharing, kLeastShareOfRays) : 1;
  const auto count = static_cast<Index>(std::ceil(by_dimension(kRays, dimension) * share));
  std::vector<Sighting> points;
  Indices firsts;
  for (const Index origin : chosen) {
    const Reals centre = from_logits(modes[origin].z);
    Square root = modes[origin].root;
    double nearest = kInfinity;
    for (Index i = 0; i < dimension; ++i) {
      for (Index j = 0; j <= i; ++j) root(i, j) *= centre[i] * (1 - centre[i]);
      nearest = std::min(nearest, std::max(2 * root.row_norm(i), kShortestRay));
    }
    for (const Reals& direction : ray_directions(root, count)) {
      firsts.push_back(length(points));
      // Staggered, the points of neighbouring rays leave smaller holes.
      const double stagger = std::fmod(kStagger * static_cast<double>(firsts.size()), 1);
      for (double distance = nearest * std::pow(by_dimension(kRayGrowth, dimension), stagger);;) {
        Reals z = centre;
        for (Index i = 0; i < dimension; ++i) z[i] = to_logit(z[i] + distance * direction[i]);
        if (!std::all_of(z.begin(), z.end(), [](double x) { return std::isfinite(x); })) break;
        points.push_back({std::move(z), modes[origin].row, distance / 4, 0, false, origin});
        distance *= by_dimension(kRayGrowth, dimension);
      }
    }
  }
  evaluate(surface, points, floor);
  firsts.push_back(length(points));
  for (Index k = 0; k + 1 < length(firsts); ++k) {
    if (firsts[k] == firsts[k + 1]) continue;
    const Mode& mode = modes[points[firsts[k]].origin];
    mark_ray(&points[firsts[k]], firsts[k + 1] - firsts[k], mode.value - log_jacobian(mode.z));
  }
  return highest_first(points, true);
}

std::vector<Sighting> look_at_edges(Surface& surface, const std::vector<Mode>& modes,
                                    double least) {
  std::vector<Sighting> points;
  for (const Mode& mode : modes) {
    for (Index axis = 0; axis < surface.dimension(); ++axis) {
      if (mode.root.row_norm(axis) < kBroadSpread || !surface.density().has_edges(axis)) continue;
      for (const double step : {-kEdgeStep, kEdgeStep}) {
        for (int k = 1; k <= kEdgeSteps; ++k) {
          points.push_back({mode.z, mode.row, kEdgeSpacing});
          points.back().z[axis] = (k + 1) * step;
        }
      }
    }
  }
  evaluate(surface, points, kSurvey);
  for (Sighting& point : points) point.height += log_jacobian(point.z);
  for (Index i = 0; i < length(points); ++i) {
    points[i].is_summit = i % kEdgeSteps > 0 && points[i].height > least &&
                          points[i].height > points[i - 1].height &&
                          ((i + 1) % kEdgeSteps == 0 || points[i].height >= points[i + 1].height);
  }
  return highest_first(points, true);
}

}  // namespace sanov::integration
