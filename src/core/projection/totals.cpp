#include "totals.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "../family/special.h"
#include "../kernel/kernel.h"
#include "spacing.h"

namespace sanov {
namespace {

// The most products that one parameter value may take. Sums with more are mostly close to Gaussian,
// but less so in a small sample, which is allowed more.
double most_work(double n) {
  constexpr double kUsualWork = 3e5;
  constexpr double kSmallSample = 30;
  return kUsualWork * std::max(kSmallSample / n, 1.0);
}

// A sum meets a bound if it misses by less than this share of its own scale.
constexpr double kMeets = 1e-9;

// A feature less a line in the other one, so that it is nowhere negative.
struct Excess {
  double intercept = 0;
  double slope = 0;
  double most = kInfinity;  // Of its sum.
};

// The edge of the points' lower hull that leaves their sum the least room. For a sum of squares it
// is the chord between the two counts around the mean.
template <typename Room>
Excess best_chord(std::vector<std::pair<double, double>> points, const Room& room) {
  std::sort(points.begin(), points.end());
  std::vector<std::pair<double, double>> hull;
  const auto slope = [](const auto& a, const auto& b) {
    return (b.second - a.second) / (b.first - a.first);
  };
  for (const auto& point : points) {
    if (!hull.empty() && hull.back().first == point.first) continue;
    while (hull.size() > 1 &&
           slope(hull[hull.size() - 2], hull.back()) >= slope(hull.back(), point))
      hull.pop_back();
    hull.push_back(point);
  }
  Excess best{hull[0].second, 0, room(hull[0].second, 0.0)};
  for (std::size_t i = 1; i < hull.size(); ++i) {
    const double rise = slope(hull[i - 1], hull[i]);
    const double intercept = hull[i].second - rise * hull[i].first;
    if (i == 1 || room(intercept, rise) < best.most)
      best = {intercept, rise, room(intercept, rise)};
  }
  return best;
}

}  // namespace

// Values from zero up, in steps, and the most steps that their sum can have.
struct Totals::Axis {
  Axis(const Vector& values, double most, double n, double noise) {
    const auto is_reached = values.array() <= most * (1 + kMeets) + noise;
    const Vector reached = (is_reached && values.array() > noise).select(values, 0);
    const bool is_flat = reached.isZero(0);
    Vector with_zero(reached.size() + 1);
    with_zero << 0, reached;
    step = is_flat ? 1 : spacing_of(with_zero).step;
    if (step == 0) return;
    steps = is_reached.select((reached / step).array().round(), -1);
    last = is_flat ? 0 : std::min(std::floor(most / step * (1 + kMeets)), n * steps.maxCoeff());
  }

  double step;
  Vector steps;  // -1 for a value that no such sample could have.
  double last = kInfinity;
};

std::optional<Totals> Totals::of(const Face& face, const Problem& problem) {
  const auto is_known = [](const Column& column) {
    return column.is_equality() || column.is_event;
  };
  if (face.width() < 2 || face.width() > 3 || problem.n != std::round(problem.n) ||
      !std::all_of(face.columns.begin(), face.columns.end(), is_known))
    return {};
  std::optional<Totals> best;
  for (Index first = 1; first < face.width(); ++first) {
    if (spacing_of(face.features.col(first).head(face.size())).step == 0) continue;
    for (int turn = 0; turn < 2 * (face.width() - 1); ++turn) {
      auto tried = along(face, problem, first, {turn % 2 == 0 ? 1.0 : -1.0, turn < 2 ? 1.0 : -1.0});
      if (tried && (!best || tried->work() < best->work())) best = std::move(tried);
    }
  }
  return best && best->is_possible() ? best : std::nullopt;
}

// The rows follow the face's column `first`, and the columns any other. Either may be negated.
std::optional<Totals> Totals::along(const Face& face, const Problem& problem, Index first,
                                    std::array<double, 2> signs) {
  const double n = problem.n;
  const Index second = 3 - first;
  const bool has_second = second < face.width();
  const auto feature = [&](Index j) { return face.features.col(j).head(face.size()); };
  const auto limit = [&](Index j, double sign) {
    return n * sign * (sign > 0 ? face.columns[j].upper : face.columns[j].lower);
  };
  const double origin = (signs[0] * feature(first)).minCoeff();
  const Axis down((signs[0] * feature(first)).array() - origin, limit(first, signs[0]) - n * origin,
                  n, kRounding * (std::abs(origin) + std::abs(face.columns[first].centre)));
  if (!(down.last * std::min(n, down.last) < most_work(n)) || down.last < 0) return {};

  const Vector other = has_second ? Vector(signs[1] * feature(second)) : Vector::Zero(face.size());
  std::vector<std::pair<double, double>> points;
  double scale = has_second ? std::abs(face.columns[second].centre) : 0;
  for (Index i = 0; i < face.size(); ++i) {
    if (down.steps[i] < 0) continue;
    points.emplace_back(down.steps[i], other[i]);
    scale = std::max(scale, std::abs(other[i]));
  }
  const double least = std::max((-limit(first, -signs[0]) - n * origin) / down.step, 0.0);
  const Excess chord = best_chord(std::move(points), [&](double intercept, double slope) {
    const double top = has_second ? limit(second, signs[1]) : 0;
    return top - n * intercept - slope * (slope > 0 ? std::min(least, down.last) : down.last);
  });
  const double noise = kDependent * scale;
  const Vector excess =
      (down.steps.array() < 0)
          .select(0, other.array() - chord.intercept - chord.slope * down.steps.array());
  const Axis across(excess, chord.most + n * noise, n, noise);
  if (!((down.last + 1) * (across.last + 1) < most_work(n)) || across.last < 0) return {};

  Totals totals;
  totals.n_ = n;
  totals.rows_ = static_cast<Index>(down.last) + 1;
  totals.columns_ = static_cast<Index>(across.last) + 1;
  totals.observations_ = static_cast<Index>(std::min(n, down.last + across.last));
  std::map<std::array<Index, 2>, Index> known;
  for (Index i = 0; i < face.size(); ++i) {
    const std::array steps{static_cast<Index>(down.steps[i]), static_cast<Index>(across.steps[i])};
    if (steps[0] < 0 || steps[1] < 0) continue;
    const auto [entry, is_new] = known.emplace(steps, length(totals.cells_));
    if (is_new) totals.cells_.push_back({steps, {feature(1)[i], has_second ? feature(2)[i] : 0}});
    totals.members_.emplace_back(i, entry->second);
  }
  if (totals.cells_.empty() || totals.work() > most_work(n)) return {};

  const auto meets = [&](double sum, double lower, double upper, double size) {
    const double slack = kMeets * size;
    return sum >= n * lower - slack && sum <= n * upper + slack;
  };
  const std::optional<Interval>& variance = problem.events.variance;
  const bool is_curved =
      variance && has_second && face.columns[1].component == 0 && face.columns[2].component == 1;
  for (Index column = 0; column < totals.columns_; ++column) {
    for (Index row = 0; row < totals.rows_; ++row) {
      const auto steps = static_cast<double>(row);
      std::array<double, 2> sums{};
      std::array<double, 2> sizes{};
      sums[first - 1] = signs[0] * (n * origin + steps * down.step);
      sizes[first - 1] =
          down.step + 1e-5 * n * (std::abs(origin) + std::abs(face.columns[first].centre));
      sums[second - 1] = signs[1] * (n * chord.intercept + steps * chord.slope +
                                     static_cast<double>(column) * across.step);
      sizes[second - 1] = scale * (1 + 1e-5 * n);
      bool is_goal = true;
      for (Index j = 1; j < face.width(); ++j)
        is_goal &= meets(sums[j - 1], face.columns[j].lower, face.columns[j].upper, sizes[j - 1]);
      if (is_goal && is_curved) {
        const double mean = sums[0] / n + face.columns[1].centre;
        is_goal = meets(sums[1] + n * (face.columns[2].centre - mean * mean), variance->lower,
                        variance->upper, sizes[1]);
      }
      if (is_goal) totals.goals_.push_back({row, column, sums});
    }
  }
  return totals;
}

double Totals::gaussian_weight(const Scores& scores) const {
  constexpr double kFewMovable = 12;
  constexpr double kFewOutliers = 0.025;
  if (n_ <= kFewMovable) return 0;
  Vector by_step = Vector::Zero(rows_);
  for (const auto& [cell, own] : members_) by_step[cells_[own].steps[0]] += scores.mass()[cell];
  const double movable = n_ * by_step.head(rows_ - 1).cwiseMin(by_step.tail(rows_ - 1)).sum();
  return std::clamp(movable / kFewMovable - 1, 0.0, 1.0) *
         std::clamp(2 - scores.share_of_outliers(n_) / kFewOutliers, 0.0, 1.0);
}

Index Totals::last_change(Index size) const {
  auto member = members_.rbegin();
  for (Index cell = size - 1; member != members_.rend(); ++member, --cell) {
    if (member->first != cell || member->second != members_.back().second) return member->first;
  }
  return 0;
}

double Totals::work() const {
  double products = 0;
  for (const Cell& cell : cells_)
    products += static_cast<double>((rows_ - cell.steps[0]) * (columns_ - cell.steps[1]));
  return products * static_cast<double>(observations_);
}

void Totals::add_observation(const Matrix& table, const Vector& weights, Matrix& next) const {
  next.setZero(rows_, columns_);
  for (Index i = 0; i < weights.size(); ++i) {
    const Index rows = rows_ - cells_[i].steps[0];
    const Index columns = columns_ - cells_[i].steps[1];
    if (weights[i] > 0)
      next.bottomRightCorner(rows, columns) += weights[i] * table.topLeftCorner(rows, columns);
  }
}

bool Totals::is_possible() const {
  Matrix table = Matrix::Zero(rows_, columns_);
  table(0, 0) = 1;
  const bool can_rest =
      std::any_of(cells_.begin(), cells_.end(), [](const Cell& cell) { return cell.is_origin(); });
  if (!can_rest && static_cast<double>(observations_) < n_) return false;
  Matrix next;
  for (Index count = 0; count < observations_; ++count) {
    add_observation(table, Vector::Ones(length(cells_)), next);
    table = next.cwiseMin(1);
  }
  return std::any_of(goals_.begin(), goals_.end(),
                     [&](const Goal& goal) { return table(goal.row, goal.column) > 0; });
}

// The number of observations off the origin is binomial, and only those need adding up.
double Totals::log_probability(const Vector& log_p, const Vector& tilt) const {
  const auto tilted = [&](const std::array<double, 2>& values) {
    return tilt[1] * values[0] + (tilt.size() > 2 ? tilt[2] * values[1] : 0);
  };
  Vector masses(length(members_));
  for (Index i = 0; i < masses.size(); ++i)
    masses[i] = log_p[members_[i].first] + tilted(cells_[members_[i].second].features);
  const double log_most = masses.maxCoeff();
  kernel().exp(masses.data(), masses.size(), log_most);
  Vector weights = Vector::Zero(length(cells_));
  double resting_mass = 0;
  for (Index i = 0; i < masses.size(); ++i) {
    const Index cell = members_[i].second;
    (cells_[cell].is_origin() ? resting_mass : weights[cell]) += masses[i];
  }
  const double log_resting = log_most + std::log(resting_mass);
  const double log_moving = log_most + std::log(weights.sum());
  if (weights.sum() > 0) weights /= weights.sum();

  Vector untilted(length(goals_));
  for (Index i = 0; i < untilted.size(); ++i) untilted[i] = -tilted(goals_[i].sums);
  const double log_unit = untilted.maxCoeff();
  kernel().exp(untilted.data(), untilted.size(), log_unit);

  Matrix table = Matrix::Zero(rows_, columns_);
  table(0, 0) = 1;
  Matrix next;
  double total = -kInfinity;
  double log_ways = 0;  // With the chance of those that move.
  for (Index moving = 0;; ++moving) {
    const double resting = n_ - static_cast<double>(moving);
    double chance = 0;
    for (Index i = 0; i < untilted.size(); ++i)
      chance += untilted[i] * table(goals_[i].row, goals_[i].column);
    total = log_sum(total, std::log(chance) + log_ways + (resting > 0 ? resting * log_resting : 0));
    if (moving == observations_) return total + log_unit;
    log_ways += log_moving + std::log(resting / static_cast<double>(moving + 1));
    add_observation(table, weights, next);
    table.swap(next);
  }
}

}  // namespace sanov
