// The no-U-turn sampler (Hoffman and Gelman, 2014), with multinomial selection (Betancourt, "A
// conceptual introduction to Hamiltonian Monte Carlo") and a dense metric.
#ifndef SANOV_CORE_NUTS_H
#define SANOV_CORE_NUTS_H

#include <memory>
#include <vector>

#include "../kernel/parallel.h"
#include "../kernel/random.h"

namespace sanov {

// The logs of a posterior's factors. The likelihood is NaN where it could not be verified.
struct Height {
  double prior = 0;
  double likelihood = 0;
};

// Trajectories follow an approximate likelihood that has a gradient, and their ends are accepted by
// the exact one.
class SmoothDensity {
 public:
  SmoothDensity() = default;
  SmoothDensity(const SmoothDensity&) = delete;
  SmoothDensity& operator=(const SmoothDensity&) = delete;
  virtual ~SmoothDensity() = default;

  // The gradient is that of prior + power * likelihood.
  virtual Height approximate(const Vector& x, double power, Vector& gradient) = 0;
  virtual double exact_likelihood(const Vector& /*x*/, double approximation) {
    return approximation;
  }

  // The quantities to record.
  virtual Vector report(const Vector& x) const { return x; }

  // How many evaluations of the approximation a chain may use.
  virtual double allowance() const = 0;
};

// The polytope where normals * x + offsets is positive; there may be no rows. Trajectories bounce
// off it. A map to unbounded coordinates would bend the thin, straight ridges that sums make.
struct Walls {
  Matrix normals;
  Vector offsets;
};

// Samples the prior times a power of the likelihood: the exact one at a power of 1, and otherwise
// the approximation.
class Nuts {
 public:
  struct Point {
    Vector x;
    Vector
        momentum;  // Like the force, it is in the coordinates in which the metric is the identity.
    Vector force;
    double log_density = 0;
    double log_likelihood = 0;

    double energy() const { return momentum.squaredNorm() / 2 - log_density; }
  };

  // Since the last call of tune().
  struct Tally {
    double trajectories = 0;
    double divergent = 0;
    double unverified = 0;
  };

  Nuts(std::unique_ptr<SmoothDensity> density, Walls walls, const Vector& start, double power,
       Random random);

  // The metric is the inverse of scale * scale'.
  void set_scale(const Matrix& scale);

  // Adapts the step size along some trajectories of the approximation, and returns their ends.
  std::vector<Point> tune(Index trajectories, int deepest, Monitor& monitor);

  // One trajectory, of at most 2^deepest steps.
  void advance(int deepest);

  // Proposes to swap points with a chain of a lower power.
  void exchange(Nuts& hotter);

  // Of the likelihood that it samples to the approximation.
  double log_ratio(const Point& point);

  const Point& point() const { return point_; }
  Vector draw() const { return density_->report(point_.x); }
  double spent() const { return evaluations_ / density_->allowance(); }
  const Tally& tally() const { return tally_; }

 private:
  struct Tree;
  struct Trajectory;

  void evaluate(Point& point);
  bool drift(Point& point, double step) const;
  void leapfrog(Point& point, double step);
  bool grow(Point& edge, int depth, Trajectory& trajectory, Tree& tree);
  Trajectory travel(int deepest);
  void refresh_momentum();

  std::unique_ptr<SmoothDensity> density_;
  Walls walls_;
  double power_;
  Random random_;
  Matrix scale_;
  Matrix scaled_normals_;  // A column for each wall.
  Vector gradient_;
  Point point_;
  double log_ratio_ = -kInfinity;  // At the point. The first draw is always accepted.
  double step_ = 1;
  double evaluations_ = 0;
  Tally tally_;
};

}  // namespace sanov

#endif
