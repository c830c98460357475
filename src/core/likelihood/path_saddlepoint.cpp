#include "path_saddlepoint.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <cmath>
#include <utility>

#include "../projection/step.h"

namespace sanov {
namespace {

// The square of Newton's decrement at which to stop: a thousandth of a standard deviation.
constexpr double kPathDecrement = 1e-6;
constexpr int kMostPathIterations = 300;

// How far the first step may change the cells' log weights, as a root mean square.
constexpr double kFirstRadius = 4;

// Minimises the cumulant function less multipliers . sums, by Levenberg and Marquardt's method. The
// minimum is the Chernoff bound on the log probability. If the sums are at the edge of what paths
// can give, it is approached as the covariance vanishes, and is then the probability itself.
class PathNewton {
 public:
  PathNewton(const PathPlan& plan, const Frame& frame, const Vector& log_p, double n,
             Monitor& monitor)
      : cumulants_(plan.cumulants()),
        frame_(frame),
        size_(frame.width() - 1),
        log_p_(log_p.head(plan.face().size())),
        n_(n),
        monitor_(monitor),
        lower_(n * frame.lower().tail(size_)),
        upper_(n * frame.upper().tail(size_)),
        features_(frame.features().block(0, 1, log_p_.size(), size_)),
        metric_(features_.transpose().lazyProduct(features_) / static_cast<double>(log_p_.size())),
        step_(size_) {
    metric_.diagonal() *= 1 + kDependent;  // Bounded components may depend on the others.
    metric_factor_.compute(metric_);
    Vector rounding(frame.width());
    for (Index j = 0; j <= size_; ++j) {
      rounding[j] = plan.face().columns[j].rounding + kRounding * plan.face().columns[j].spread;
    }
    // Where no path varies a sum, a miss that is only rounding must not count as a slope.
    least_variance_ =
        (n * frame.mixing().cwiseAbs().transpose() * rounding).tail(size_).cwiseAbs2() /
        kPathDecrement;
  }

  struct Point {
    Vector multipliers;
    PathMoments cumulants;
    double value;
  };

  std::optional<Point> minimise(const Vector& guess) {
    Point point = at(guess);
    // The bound holds for every path, so below the least likely one there is none.
    const double impossible = (1 + kAgreement) * n_ * log_p_.minCoeff() - 1;
    double radius = kFirstRadius;
    for (int iteration = 0; iteration < kMostPathIterations; ++iteration) {
      if (point.value < impossible) point.value = -kInfinity;
      if (point.value == -kInfinity || size_ == 0) return point;
      const double noise =
          kRounding * (std::abs(point.value) +
                       n_ * point.multipliers.cwiseAbs().dot(frame_.reach().tail(size_)));
      const std::optional<double> whole = gain_of_step(point, 0);
      if (whole && *whole <= kPathDecrement / 2 + noise) {
        point.value -= *whole;
        return point;
      }
      const std::optional<double> expected = gain_of_step(point, steepest_slope(point) / radius);
      if (!expected) return {};
      Point next = at(point.multipliers + step_.step());
      const double gain = point.value - next.value;
      radius *= gain > *expected / 2 ? 4 : (gain > *expected / 8 ? 1 : 1.0 / 8);
      if (gain > 0) {
        point = std::move(next);
      } else {
        radius = std::min(radius, std::sqrt(step_.step().dot(metric_ * step_.step())) / 4);
      }
    }
    return {};
  }

 private:
  // The least of multipliers . sums over the sums allowed.
  double support(const Vector& multipliers) const {
    Vector all(size_ + 1);
    all << 0, multipliers;
    return n_ * frame_.support(all);
  }

  Point at(const Vector& multipliers) const {
    PathMoments cumulants = cumulants_(log_p_ + features_ * multipliers, features_, monitor_);
    const double value = cumulants.log_total - support(multipliers);
    return {multipliers, std::move(cumulants), value};
  }

  double steepest_slope(const Point& point) const {
    const auto mean = point.cumulants.mean.array();
    const auto pushing = point.multipliers.array();
    const Vector target =
        (pushing > 0)
            .select(lower_,
                    (pushing < 0).select(upper_, mean.max(lower_.array()).min(upper_.array())));
    return metric_factor_.matrixL().solve(mean.matrix() - target).norm();
  }

  // Finds the damped step, and returns what it gains on the quadratic model.
  std::optional<double> gain_of_step(const Point& point, double damping) {
    Matrix curvature = point.cumulants.covariance + damping * metric_;
    curvature.diagonal() += least_variance_;
    if (!step_.solve(curvature, point.cumulants.mean, lower_, upper_, point.multipliers)) return {};
    const Vector& step = step_.step();
    const double linear = support(point.multipliers + step) - support(point.multipliers) -
                          point.cumulants.mean.dot(step);
    return std::max(linear, step_.squared_length()) - step_.squared_length() / 2;
  }

  const PathCumulants& cumulants_;
  const Frame& frame_;
  Index size_;
  Vector log_p_;
  double n_;
  Monitor& monitor_;
  Vector lower_;
  Vector upper_;
  Matrix features_;
  Matrix metric_;  // Of the damping, so that the steps do not depend on how components are mixed.
  Eigen::LLT<Matrix> metric_factor_;
  Vector least_variance_;
  BoundedStep step_;
};

}  // namespace

std::optional<double> path_saddlepoint(const PathPlan& plan, const Solver& solver,
                                       const Vector& log_p, double n, Monitor& monitor) {
  const Frame& frame = solver.frame();
  Vector guess = solver.multipliers().tail(frame.width() - 1);
  for (Index j = 0; j < guess.size(); ++j) {
    if (std::isinf(guess[j] > 0 ? frame.lower()[j + 1] : frame.upper()[j + 1])) guess[j] = 0;
  }
  const auto minimum = PathNewton(plan, frame, log_p, n, monitor).minimise(guess);
  if (!minimum) return {};
  if (minimum->value == -kInfinity) return -kInfinity;
  return minimum->value +
         Saddlepoint(plan.resolution(), n).log_term(frame, minimum->cumulants.covariance / n);
}

}  // namespace sanov
