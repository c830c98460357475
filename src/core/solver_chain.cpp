// Theorem 4 with ends. Its dual maximises FlowSystem::support() while each row of the tilted
// matrix sums to at most one, and the multiplier of that limit is the row's mass. Newton's method
// solves it from a nearby start, and the barrier method supplies one where there is none.
#include <algorithm>
#include <cmath>

#include "barrier.h"
#include "flow_system.h"
#include "solver.h"
#include "step.h"
#include "walk.h"

namespace sanov {
namespace {

// A row's sum is held at one by a spring this much stiffer than the rest of the problem. That keeps
// the system positive definite, and biases the covariance by its reciprocal.
constexpr double kStiffness = 1e7;

// Every state that is entered must be left, however seldom.
constexpr double kLeastMass = 1e-40;

// The spring puts a floor under the rounding error of the masses.
constexpr double kLoosening = 100;

// What the flows may miss by, once the last step is applied to them.
constexpr double kBalanced = 1e-10;

class ChainSolver : public Solver {
 public:
  ChainSolver(const Face& face, double tolerance, Monitor& monitor)
      : Solver(face, kLoosening * tolerance, monitor),
        network_(face.network),
        system_(frame_),
        step_(face.width()),
        trail_(system_.dimension()),
        may_rest_(network_.rows()) {
    Indices rows_at(network_.nodes);
    for (const Index node : network_.from) ++rows_at[node];
    for (Index row = 0; row < network_.rows(); ++row) {
      const Index node = network_.from[row];
      may_rest_[row] = static_cast<std::uint8_t>(face.supply[node] < 0 || rows_at[node] > 1);
    }
    restart();
  }

  Status solve(const Vector& log_p, bool turning) override {
    const Index version = frame_.version();
    if (!trail_.empty()) trail_.guess(point_, turning);
    if (!newton(log_p)) {
      const Status status = from_barrier(log_p);
      if (status != Status::kOptimal) {
        restart();
        return status;
      }
    }
    const Matrix& curvature = system_.curvature();
    const Index size = frame_.width() - 1;
    covariance_ = curvature.bottomRightCorner(size, size);
    if (!frame_.face().count_follows) {
      covariance_ -= curvature.col(0).tail(size) * curvature.row(0).tail(size) / curvature(0, 0);
    }
    trail_.record(point_, turning || frame_.version() != version);
    return Status::kOptimal;
  }

  Vector mass() override { return mass_; }

 private:
  void spread(const Vector& row_mass) {
    mass_ = transition_.array() * (1 + change_.array()).max(0);
    for (Index row = 0; row < network_.rows(); ++row)
      in_row(mass_, row) *= std::max(row_mass[row], 0.0);
  }

  Eigen::VectorBlock<Vector> in_row(Vector& by_cell, Index row) const {
    return by_cell.segment(network_.row_start[row], network_.row_size(row));
  }

  void restart() {
    trail_.clear();
    point_.setZero(system_.dimension());
    row_mass_.setConstant(network_.rows(), 1 / static_cast<double>(network_.rows()));
    doubted_.assign(network_.rows(), 1);
  }

  void evaluate(const Vector& log_p) {
    transition_ = log_p.head(network_.cells());
    system_.add_tilt(point_, transition_);
    excess_ = system_.normalise_rows(transition_);
  }

  // Where the last step moved a row's mass too far for a linear guess, takes it from the flow into
  // its state. Returns each row's spring, which is zero for a row at rest.
  Vector set_springs() {
    const Vector& supply = frame_.face().supply;
    Vector springs(network_.rows());
    Vector arriving = supply.cwiseMax(0);
    network_.for_each_cell([&](Index cell, Index row, Index, Index to) {
      arriving[to] += row_mass_[row] * transition_[cell];
    });
    for (Index row = 0; row < network_.rows(); ++row) {
      const double visits = std::max(arriving[network_.from[row]] / network_.forget, kLeastMass);
      if (doubted_[row] != 0 && may_rest_[row] == 0) row_mass_[row] = visits;
      const bool resting = row_mass_[row] == 0 && excess_[row] <= 0;
      springs[row] = resting ? 0 : kStiffness * std::max(row_mass_[row], visits);
    }
    return springs;
  }

  bool newton(const Vector& log_p) {
    const Index width = frame_.width();
    const Vector& supply = frame_.face().supply;
    bool may_whiten = true;
    for (int iteration = 0; iteration < 20; ++iteration) {
      monitor_.checkpoint();
      evaluate(log_p);
      if (!excess_.allFinite()) return false;
      const Vector springs = set_springs();
      if (!system_.factor(transition_, row_mass_, springs - row_mass_)) return false;
      if (may_whiten && frame_.is_poor(system_.moments())) {
        change_.setZero(network_.cells());
        spread(row_mass_);
        frame_.whiten(mass_, point_.head(width));
        may_whiten = false;
        continue;
      }

      const Vector pushed = row_mass_ + springs.cwiseProduct(excess_);
      Vector total = system_.row_total(pushed);
      total.tail(network_.nodes) -= supply;
      const Vector mean = -system_.eliminate(-total);
      Matrix curvature = system_.curvature();
      if (frame_.face().count_follows) curvature(0, 0) += kStiffness;
      if (!step_.solve(curvature, mean, frame_.lower(), frame_.upper(), point_.head(width))) {
        return false;
      }
      const Vector step = system_.substitute(step_.step());

      change_.setZero(network_.cells());
      system_.add_tilt(step, change_);
      Vector left = excess_;  // Each row's excess after the step, to first order.
      double squared = 0;
      for (Index row = 0; row < network_.rows(); ++row) {
        const double shift = in_row(change_, row).dot(in_row(transition_, row));
        in_row(change_, row).array() -= shift;
        squared += row_mass_[row] * in_row(change_, row).cwiseAbs2().dot(in_row(transition_, row));
        left[row] += shift;
      }
      const Vector next_mass = row_mass_ + springs.cwiseProduct(left);
      if (!(squared < 1e3)) return false;

      if (has_settled(squared + step_.released_gain(), next_mass, left)) {
        point_ += step;
        row_mass_ = next_mass.cwiseMax(0);
        divergence_ = system_.support(point_) - next_mass.dot(left) - squared / 2;
        return true;
      }
      const double share = std::min(1.0, 1 / std::sqrt(squared));
      point_ += share * step;
      for (Index row = 0; row < network_.rows(); ++row) {
        const double now = row_mass_[row];
        const double next = now + share * (next_mass[row] - now);
        doubted_[row] = static_cast<std::uint8_t>(next < 0.5 * now || next < kLeastMass);
        row_mass_[row] = std::max(next, may_rest_[row] != 0 ? 0 : 0.1 * now);
      }
    }
    return false;
  }

  // Settled means a short step, no row that sums above one (which makes the value a lower bound),
  // and masses that are not negative and balance (which makes it an upper bound).
  bool has_settled(double squared, const Vector& next_mass, const Vector& left) {
    const bool still = squared <= tolerance_ * tolerance_ &&
                       std::max(excess_.maxCoeff(), left.maxCoeff()) <= tolerance_ &&
                       next_mass.dot(excess_.cwiseAbs()) <= tolerance_ &&
                       (next_mass - row_mass_).lpNorm<1>() <= 10 * tolerance_;
    if (!still) return false;
    spread(next_mass);
    const Vector sizes = system_.moments().diagonal().cwiseSqrt();
    return system_.shortfall(system_.total(mass_), sizes) <=
           std::max(kBalanced, 10 * tolerance_ * tolerance_);
  }

  Status from_barrier(const Vector& log_p) {
    BarrierResult result = solve_by_barrier(frame_, log_p, monitor_);
    if (result.status == Status::kInfeasible) return result.status;
    const Vector unmixed = frame_.mixing() * result.point.head(frame_.width());
    const auto adopt = [&] {
      point_ = result.point;
      point_.head(frame_.width()) = frame_.mixing().triangularView<Eigen::Upper>().solve(unmixed);
      evaluate(log_p);
      for (Index row = 0; row < network_.rows(); ++row) {
        const double mass = in_row(result.mass, row).sum();
        const bool rests = may_rest_[row] != 0 && mass < -excess_[row];
        row_mass_[row] = rests ? 0 : mass;
        doubted_[row] = 0;
      }
    };
    adopt();
    if (newton(log_p)) return Status::kOptimal;
    if (result.status != Status::kOptimal) return result.status;

    adopt();
    for (Index row = 0; row < network_.rows(); ++row) {
      in_row(transition_, row) = in_row(result.mass, row) / in_row(result.mass, row).sum();
    }
    divergence_ = result.divergence;
    mass_ = result.mass.head(network_.cells());
    const bool factored = system_.factor(transition_, row_mass_, set_springs() - row_mass_);
    return factored ? Status::kOptimal : Status::kUnverified;
  }

  const Network& network_;
  FlowSystem system_;
  BoundedStep step_;
  Trail trail_;
  Mask may_rest_;  // Sequences can finish at the row's state, so it need never be left.
  Mask doubted_;
  Vector row_mass_;
  Vector mass_;
  Vector transition_;  // The tilted matrix, its rows normalised.
  Vector excess_;      // The log of each row's sum before that.
  Vector change_;      // The relative change that the last step makes to each transition.
};

}  // namespace

std::unique_ptr<Solver> chain_solver(const Face& face, double tolerance, Monitor& monitor) {
  return std::make_unique<ChainSolver>(face, tolerance, monitor);
}

}  // namespace sanov
