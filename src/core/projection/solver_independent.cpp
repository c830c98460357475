// Theorem 2 by Newton's method on the dual. It starts from an extrapolated guess; failing that it
// follows the solution from the last model to this one; failing that it takes the barrier method.
#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "barrier.h"
#include "solver.h"
#include "step.h"
#include "walk.h"

namespace sanov {
namespace {

// A component with less than this share of its variance to itself magnifies rounding.
constexpr double kNearlyDependent = 1e-6;

// When to give up on a start.
struct Patience {
  int passes;
  double squared_step;
};

constexpr Patience kNearby{12, 4};
constexpr Patience kCold{20, 100};
constexpr Patience kUniform{100, kInfinity};

// Log probabilities are floored for a first try, if some lie in a deep tail.
constexpr double kDeepTail = -1e10;
constexpr double kFloor = -1e7;

constexpr Index kManyCells = 20000;

// Rounding excuses no larger an error than this, as a share of 1 + D.
constexpr double kLargestNoise = 1e-8;

class IndependentSolver : public Solver {
 public:
  IndependentSolver(const Face& face, double tolerance, Monitor& monitor)
      : Solver(face, tolerance, monitor),
        size_(face.width() - 1),
        step_(size_),
        trail_(face.width()),
        moments_(face.width(), face.width()) {
    point_.setZero(face.width());
    start_ = point_;
    covariance_.resize(size_, size_);
  }

  Status solve(const Vector& log_p, bool turning) override {
    log_p_ = &log_p;
    known_mass_.reset();
    const Index version = frame_.version();
    const bool warm = !trail_.empty();
    start_ = point_;
    if (warm) {
      trail_.guess(point_, turning);
    } else if (first_guess_.size() > 0 && newton_from_guess()) {
      return accept(true);
    } else if (frame_.face().size() > kManyCells) {
      start_from_sample();
    }
    const bool solved = newton(log_p, tolerance_, warm ? kNearby : kCold) || follow_floored(warm) ||
                        follow(log_p, last_log_p_, warm);
    if (!solved || is_blurred()) {
      const Status status = from_barrier();
      if (status != Status::kOptimal) {
        trail_.clear();
        point_.setZero();
        return status;
      }
    }
    return accept(turning || frame_.version() != version);
  }

  void start_at(const Vector& multipliers) override {
    frame_.follow_face();
    trail_.clear();
    first_guess_ = multipliers;
  }

  void rest_at(const Vector& multipliers, const Vector& log_p) override {
    frame_.follow_face();
    point_ = frame_.from_unmixed(multipliers);
    known_mass_ = weights(log_p, point_);
    divergence_ = evaluate(log_p);
    if (frame_.is_poor(moments_)) {
      whiten(*known_mass_);
      evaluate(log_p);
    }
    find_covariance();
  }

  Vector mass() override {
    if (known_mass_) return *known_mass_;
    if (step_reach() < 1e-5) return weights(*log_p_, point_);
    // Applied linearly, the last step meets the constraints exactly however far it moves a cell.
    Vector before = point_;
    before.tail(size_) -= step_.step();
    return weights(*log_p_, before).cwiseProduct(linear_change().cwiseMax(0));
  }

 private:
  Status accept(bool turned) {
    trail_.record(point_, turned);
    last_log_p_ = *log_p_;
    return Status::kOptimal;
  }

  bool newton_from_guess() {
    point_ = frame_.from_unmixed(std::exchange(first_guess_, {}));
    if (newton(*log_p_, tolerance_, kCold) && !is_blurred()) return true;
    point_.setZero();
    return false;
  }

  auto mean() const { return moments_.col(0).tail(size_); }
  Eigen::Map<const Matrix, 0, Eigen::OuterStride<>> features() const {
    const Columns all = frame_.columns();
    return {all.data + all.rows, frame_.face().size(), size_, Eigen::OuterStride<>(all.rows)};
  }

  Vector weights(const Vector& log_p, const Vector& point) const {
    Vector result = log_p.head(frame_.face().size());
    result.noalias() += features() * point.tail(size_);
    result *= 1 / kernel().exp(result.data(), result.size(),
                               kernel().range(result.data(), result.size()).most);
    return result;
  }

  // At least the largest change that the step makes to an exponent.
  double step_reach() const { return step_.step().cwiseAbs().dot(frame_.reach().tail(size_)); }

  Vector linear_change() const {
    return (features() * step_.step()).array() + (1 - mean().dot(step_.step()));
  }

  // The dual objective of (11), which is a lower bound on D at any point.
  double evaluate(const Vector& log_p) {
    const double log_total =
        kernel().tilt(log_p.data(), frame_.columns(), point_.data(), moments_.data());
    return frame_.support(point_) - log_total;
  }

  void find_covariance() {
    for (Index j = 0; j < size_; ++j)
      covariance_.col(j) = moments_.col(j + 1).tail(size_) - mean()[j] * mean();
  }

  bool find_step(const Eigen::Ref<const Vector>& from_mean) {
    find_covariance();
    return step_.solve(covariance_, from_mean, frame_.lower().tail(size_),
                       frame_.upper().tail(size_), point_.tail(size_));
  }

  // The error that rounding leaves in the exponents.
  double noise(double value) const {
    double size = 1 + std::abs(value);
    for (Index j = 1; j <= size_; ++j) size += std::abs(point_[j]) * std::sqrt(moments_(j, j));
    return 4 * kEpsilon * size;
  }

  // Bounds that oppose each other on nearly equal components have huge multipliers that cancel.
  // Only the barrier method has coordinates in which they do not.
  bool is_blurred() const {
    return step_.independence() < kNearlyDependent && noise(0) > kLargestNoise / 100 &&
           frame_.face().equalities() < size_;
  }

  // A short step proves that D is near only if it leads to a feasible type, with no weight below
  // zero. Otherwise a far cell of almost no weight may be hiding the rest of the way.
  bool step_is_feasible(const Vector& log_p) const {
    if (step_reach() < 0.5) return true;
    const Vector current = weights(log_p, point_);
    const Vector lost = current.cwiseProduct((-linear_change()).cwiseMax(0));
    const Matrix sizes = features().cwiseAbs().transpose();
    return ((sizes * lost).array() <= kDependent * (sizes * current).array()).all();
  }

  void whiten(const Vector& cell_weights) {
    const Vector unmixed_start = frame_.mixing() * start_;
    frame_.whiten(cell_weights, point_);
    start_ = frame_.from_unmixed(unmixed_start);
  }

  bool newton(const Vector& log_p, double tolerance, Patience patience) {
    double value = evaluate(log_p);
    bool may_whiten = true;
    for (int pass = 1; std::isfinite(value) && find_step(mean()); ++pass) {
      const double squared = step_.squared_length();
      if (squared > patience.squared_step) return false;
      if (step_.independence() < kPoorFrame && may_whiten && frame_.is_poor(moments_)) {
        whiten(weights(log_p, point_));
        value = evaluate(log_p);
        may_whiten = false;
        continue;
      }
      const double rounding = std::min(noise(value), kLargestNoise * (1 + std::abs(value)));
      const double floor = rounding / std::sqrt(std::max(step_.independence(), kNearlyDependent));
      const double enough = std::max(tolerance, std::min(floor, 1e-3));
      origin_ = point_;
      if (squared + step_.released_gain() <= enough * enough && step_is_feasible(log_p)) {
        point_.tail(size_) += step_.step();
        divergence_ = value + frame_.support(point_) - frame_.support(origin_) -
                      mean().dot(step_.step()) - squared / 2;
        return true;
      }
      for (double share = std::min(1.0, 4 / std::sqrt(squared));; share /= 4, ++pass) {
        if (pass >= patience.passes) return false;
        if (pass > 2) monitor_.checkpoint();
        point_.tail(size_) = origin_.tail(size_) + share * step_.step();
        const double reached = evaluate(log_p);
        if (reached < value + 1e-4 * share * squared - rounding) continue;
        value = reached;
        break;
      }
      may_whiten = true;
    }
    return false;
  }

  // The first few steps from cold need only a sample of the cells.
  void start_from_sample() {
    constexpr Index kSampled = padded(kManyCells / 10);
    const Face& face = frame_.face();
    Face sample;
    sample.cells.resize(kSampled);
    sample.columns = face.columns;
    sample.features.resize(kSampled, face.width());
    Vector log_p(kSampled);
    for (Index i = 0; i < kSampled; ++i) {
      const Index cell = (2 * i + 1) * face.size() / (2 * kSampled);
      sample.features.row(i) = face.features.row(cell);
      log_p[i] = (*log_p_)[cell];
    }
    IndependentSolver rough(sample, tolerance_, monitor_);
    if (rough.newton(log_p, 1e-3, kCold))
      point_ = frame_.from_unmixed(rough.frame_.mixing() * rough.point_);
  }

  // Moves log p in steps from a solved model to the present one, predicting each solution from the
  // last. The prediction is exact for an exponential family, however far apart the two are.
  bool follow(const Vector& log_p, const Vector& last_log_p, bool warm) {
    const Index cells = frame_.face().size();
    Vector reached = log_p;
    point_ = start_;
    if (warm) {
      reached = last_log_p;
    } else {
      reached.head(cells).setZero();
      if (!newton(reached, 1e-3, kUniform)) return false;
    }
    Vector change = Vector::Zero(reached.size());
    change.head(cells) = log_p.head(cells) - reached.head(cells);
    Matrix joint(size_ + 2, size_ + 2);
    Vector extended(size_ + 2);
    double left = 1;
    double stride = 1;
    for (int attempt = 0; attempt < 60; ++attempt) {
      monitor_.checkpoint();
      start_ = point_;
      extended << point_, 0;
      kernel().tilt(reached.data(), frame_.columns_with(change), extended.data(), joint.data());
      moments_ = joint.topLeftCorner(size_ + 1, size_ + 1);
      const Vector drift = joint.col(size_ + 1).segment(1, size_) - joint(0, size_ + 1) * mean();
      stride = std::min(stride, left);
      if (!find_step(mean() + stride * drift)) return false;
      point_.tail(size_) += step_.step();
      const bool last = stride == left;
      const Vector next = log_p - (left - stride) * change;
      if (newton(next, last ? tolerance_ : 1e-3, kNearby)) {
        if (last) return true;
        reached = next;
        left -= stride;
        stride *= 3;
      } else {
        point_ = start_;
        // From the uniform model, start at a size that Newton's method can take in its stride.
        const bool untried = !warm && left == 1;
        stride = std::min(stride / 5, untried ? 30 / change.cwiseAbs().maxCoeff() : 1.0);
      }
    }
    return false;
  }

  // Tails as light as a Weibull's of large shape change by too much to be followed, but seldom hold
  // any of the solution.
  bool follow_floored(bool warm) {
    const Index cells = frame_.face().size();
    const auto depth = [&](const Vector& x) { return x.head(cells).minCoeff(); };
    if (std::min(depth(*log_p_), warm ? depth(last_log_p_) : 0) > kDeepTail) return false;
    const auto floored = [&](Vector x) {
      x.head(cells) = x.head(cells).cwiseMax(kFloor);
      return x;
    };
    const Vector unmixed = frame_.mixing() * start_;
    const Vector goal = floored(*log_p_);
    if (follow(goal, warm ? floored(last_log_p_) : goal, warm) &&
        newton(*log_p_, tolerance_, kNearby))
      return true;
    start_ = frame_.from_unmixed(unmixed);
    return false;
  }

  Status from_barrier() {
    const BarrierResult result =
        solve_by_barrier(frame_.face(), *log_p_, tolerance_ * tolerance_, monitor_);
    if (result.status == Status::kInfeasible) return result.status;
    whiten(result.mass);
    start_ = point_ = frame_.from_unmixed(result.point.head(size_ + 1));
    const bool polished = newton(*log_p_, tolerance_, kCold);
    if (result.status != Status::kOptimal) return polished ? Status::kOptimal : result.status;
    if (polished && !is_blurred()) return Status::kOptimal;
    point_ = start_;
    divergence_ = result.divergence;
    known_mass_ = result.mass.head(frame_.face().size());
    kernel().gram(frame_.columns(), result.mass.data(), moments_.data());
    find_covariance();
    return Status::kOptimal;
  }

  Index size_;  // The number of components.
  BoundedStep step_;
  Trail trail_;
  Matrix moments_;
  Vector origin_;  // Where the line search began.
  Vector start_;   // The last solution, to go back to.
  Vector first_guess_;
  const Vector* log_p_ = nullptr;
  Vector last_log_p_;
  std::optional<Vector> known_mass_;  // If it did not come from Newton's method.
};

}  // namespace

std::unique_ptr<Solver> independent_solver(const Face& face, double tolerance, Monitor& monitor) {
  return std::make_unique<IndependentSolver>(face, tolerance, monitor);
}

}  // namespace sanov
