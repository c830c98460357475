#include "nuts.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "../family/special.h"

namespace sanov {
namespace {

// Stan's defaults.
constexpr double kDivergentEnergy = 1000;
constexpr double kWantedAcceptance = 0.8;

// A step that meets the walls more often than this, for each of them, is far too long.
constexpr Index kMostBounces = 20;

constexpr int kMostHalvings = 60;

}  // namespace

// A run of points, one of which is chosen in proportion to exp(-energy).
struct Nuts::Tree {
  Point chosen;
  double log_weight = 0;
  Vector first;  // The momenta at its ends, and the sum of them all.
  Vector last;
  Vector sum;

  // Appends `next`. False if the whole turns back, or either part with the other's nearest point.
  bool join(const Tree& next) {
    const auto goes_on = [](const Vector& from, const Vector& to, const auto& total) {
      return from.dot(total) > 0 && to.dot(total) > 0;
    };
    const bool is_straight = goes_on(first, next.last, sum + next.sum) &&
                             goes_on(first, next.first, sum + next.first) &&
                             goes_on(last, next.last, last + next.sum);
    log_weight = log_sum(log_weight, next.log_weight);
    sum += next.sum;
    last = next.last;
    return is_straight;
  }
};

struct Nuts::Trajectory {
  double energy = 0;  // At the start.
  double step = 0;    // Negative while it grows backwards.
  double points = 0;
  double acceptance = 0;  // Summed over the points.
  bool is_divergent = false;
  bool is_unverified = false;
  Point end;
};

Nuts::Nuts(std::unique_ptr<SmoothDensity> density, Walls walls, const Vector& start, double power,
           Random random)
    : density_(std::move(density)),
      walls_(std::move(walls)),
      power_(power),
      random_(random),
      gradient_(Vector::Zero(start.size())),
      point_{start, Vector(start.size()), {}} {}

void Nuts::set_scale(const Matrix& scale) {
  scale_ = scale;
  scaled_normals_ = (walls_.normals * scale).transpose();
  evaluate(point_);
  refresh_momentum();
  step_ = 1;
  for (int halvings = 0; halvings < kMostHalvings; ++halvings, step_ /= 2) {
    Point next = point_;
    leapfrog(next, step_);
    if (next.energy() < point_.energy() + kLogTwo) break;
  }
}

void Nuts::evaluate(Point& point) {
  ++evaluations_;
  const Height height = density_->approximate(point.x, power_, gradient_);
  point.log_likelihood = height.likelihood;
  point.log_density = height.prior + power_ * height.likelihood;
  point.force.noalias() = scale_.transpose() * gradient_;
}

double Nuts::log_ratio(const Point& point) {
  if (power_ < 1) return 0;
  return density_->exact_likelihood(point.x, point.log_likelihood) - point.log_likelihood;
}

void Nuts::refresh_momentum() {
  for (Index i = 0; i < point_.momentum.size(); ++i) point_.momentum[i] = random_.normal();
}

// Reflections keep volume and can be reversed, which is all that a leapfrog step needs.
bool Nuts::drift(Point& point, double step) const {
  Vector room = walls_.normals * point.x + walls_.offsets;
  Vector travelled = Vector::Zero(point.x.size());
  for (Index bounces = 0; bounces <= kMostBounces * room.size(); ++bounces) {
    const Vector change = step * (scaled_normals_.transpose() * point.momentum);
    double share = 1;
    Index wall = -1;
    for (Index i = 0; i < room.size(); ++i) {
      if (change[i] < 0 && room[i] + share * change[i] < 0) {
        share = std::max(-room[i] / change[i], 0.0);
        wall = i;
      }
    }
    travelled += share * step * point.momentum;
    if (wall < 0) {
      point.x += scale_ * travelled;
      return true;
    }
    room += share * change;
    step *= 1 - share;
    const auto normal = scaled_normals_.col(wall);
    point.momentum -= 2 * normal.dot(point.momentum) / normal.squaredNorm() * normal;
  }
  return false;
}

void Nuts::leapfrog(Point& point, double step) {
  point.momentum += step / 2 * point.force;
  if (!drift(point, step)) {
    ++evaluations_;
    point.log_density = -kInfinity;
    return;
  }
  evaluate(point);
  point.momentum += step / 2 * point.force;
}

// Takes 2^depth steps from `edge`. False if they turn back or diverge.
bool Nuts::grow(Point& edge, int depth, Trajectory& trajectory, Tree& tree) {
  if (depth == 0) {
    leapfrog(edge, trajectory.step);
    const double log_weight = trajectory.energy - edge.energy();
    ++trajectory.points;
    if (!(log_weight > -kDivergentEnergy)) {
      (std::isnan(edge.log_density) ? trajectory.is_unverified : trajectory.is_divergent) = true;
      return false;
    }
    trajectory.acceptance += std::exp(std::min(log_weight, 0.0));
    tree = {edge, log_weight, edge.momentum, edge.momentum, edge.momentum};
    return true;
  }
  Tree next;
  if (!grow(edge, depth - 1, trajectory, tree) || !grow(edge, depth - 1, trajectory, next)) {
    return false;
  }
  const bool is_straight = tree.join(next);
  if (std::log(random_.uniform()) < next.log_weight - tree.log_weight) {
    tree.chosen = std::move(next.chosen);
  }
  return is_straight;
}

Nuts::Trajectory Nuts::travel(int deepest) {
  refresh_momentum();
  Trajectory trajectory;
  trajectory.energy = point_.energy();
  trajectory.step = step_;
  trajectory.end = point_;
  Tree tree{{}, 0, point_.momentum, point_.momentum, point_.momentum};
  Point edge = point_;
  Point other_edge = point_;
  for (int depth = 0; depth < deepest; ++depth) {
    if (2 * random_.uniform() < 1) {
      trajectory.step = -trajectory.step;
      std::swap(edge, other_edge);
      tree.first.swap(tree.last);
    }
    Tree next;
    if (!grow(edge, depth, trajectory, next)) break;
    // The new half is favoured, as it lies further from the start.
    if (std::log(random_.uniform()) < next.log_weight - tree.log_weight) {
      trajectory.end = std::move(next.chosen);
    }
    if (!tree.join(next)) break;
  }
  return trajectory;
}

// Robbins and Monro's recursion, in the log of the step.
std::vector<Nuts::Point> Nuts::tune(Index trajectories, int deepest, Monitor& monitor) {
  std::vector<Point> ends;
  for (Index count = 1; count <= trajectories; ++count) {
    monitor.checkpoint();
    const Trajectory trajectory = travel(deepest);
    const double excess = trajectory.acceptance / trajectory.points - kWantedAcceptance;
    step_ *= std::exp(2 * excess / std::sqrt(static_cast<double>(count)));
    ends.push_back(point_ = trajectory.end);
    monitor.advance(1);
  }
  log_ratio_ = -kInfinity;
  tally_ = {};
  return ends;
}

// A trajectory is reversible for the approximation, so as a proposal it needs only the ratio.
void Nuts::advance(int deepest) {
  const Trajectory trajectory = travel(deepest);
  const double ratio = log_ratio(trajectory.end);
  ++tally_.trajectories;
  if (trajectory.is_divergent) ++tally_.divergent;
  if (trajectory.is_unverified || std::isnan(ratio)) ++tally_.unverified;
  if (std::log(random_.uniform()) < ratio - log_ratio_) {
    point_ = trajectory.end;
    log_ratio_ = ratio;
  }
}

void Nuts::exchange(Nuts& hotter) {
  const double ratio = log_ratio(hotter.point_);
  const double gain = hotter.point_.log_likelihood - point_.log_likelihood;
  if (std::log(random_.uniform()) < (power_ - hotter.power_) * gain + ratio - log_ratio_) {
    point_.x.swap(hotter.point_.x);
    log_ratio_ = ratio;
    evaluate(point_);
    hotter.evaluate(hotter.point_);
  }
}

}  // namespace sanov
