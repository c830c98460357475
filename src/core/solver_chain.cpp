// Theorem 4 with ends. Its dual maximises FlowSystem::support() while each row of the tilted
// matrix sums to at most one, and the multiplier of that limit is the row's mass. Newton's method
// solves it from a nearby start, and the barrier method supplies one where there is none.
#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "barrier.h"
#include "finishing.h"
#include "flow_system.h"
#include "solver.h"
#include "step.h"
#include "walk.h"

namespace sanov {
namespace {

// Every state that is entered must be left, however seldom.
constexpr double kLeastMass = 1e-40;

// Steps are dear, and the last one is applied to the covariance too.
constexpr double kLoosening = 400;

// What the flows may miss by, once the last step is applied to them.
constexpr double kBalanced = 1e-10;

// A change in D that rounding hides.
constexpr double kNegligible = 1e-15;

class ChainSolver : public Solver {
 public:
  ChainSolver(const Face& face, double tolerance, Monitor& monitor)
      : Solver(face, kLoosening * tolerance, monitor),
        network_(face.network),
        system_(frame_),
        step_(face.width()),
        trail_(system_.dimension()),
        may_rest_(network_.rows()) {
    restart();
  }

  Status solve(const Vector& log_p, bool turning) override {
    const Index version = frame_.version();
    const bool warm = last_log_p_.size() > 0;
    if (warm) predict(log_p);
    const Vector predicted = point_;
    if (!trail_.empty() && !turning) {
      Vector error;
      trail_.guess(error, false);
      point_ += error;
    }
    // Where Newton's method keeps failing, as it does when unknown ends move, try it less often.
    const bool worth_trying = failures_ < 3 || failures_ % 4 == 0;
    const bool solved = worth_trying && newton(log_p) && !has_loose_ends(frame_.face(), excess_);
    failures_ = solved ? 0 : failures_ + 1;
    if (!solved) {
      const Status status = from_barrier(log_p);
      if (status != Status::kOptimal) {
        restart();
        return status;
      }
    }
    read_covariance();
    if (warm && !turning && frame_.version() == version) {
      trail_.record(point_ - predicted, false);
    } else {
      trail_.clear();
    }
    last_log_p_ = log_p;
    return Status::kOptimal;
  }

  Vector mass() override { return mass_; }

  double finishing_term(const Ends& ends, double n) override {
    const Face& face = frame_.face();
    if (ends.unknown > 0) {
      loosen_unknown_ends(face, ends.unknown, n, row_mass_, excess_, springs_);
      apply_springs();
      // These springs do not hold the ends still, as predict() would need.
      last_log_p_.resize(0);
      return 0;
    }
    const double log_visits = loosen_finishes(face, ends, n, row_mass_, excess_, springs_);
    if (face.count_follows) return log_visits - std::log(n + ends.finishes.sum());
    if (!apply_springs()) return 0;
    const double length_variance = n * std::max(system_.curvature()(0, 0), 0.0);
    return std::min(log_visits - std::log1p(kTwoPi * length_variance) / 2, 0.0);
  }

 private:
  bool apply_springs() {
    if (!system_.factor(transition_, row_mass_, springs_ - row_mass_)) {
      last_log_p_.resize(0);
      return false;
    }
    read_covariance();
    return true;
  }

  // That of the components, given the number of steps.
  void read_covariance() {
    const Matrix& curvature = system_.curvature();
    const Index size = frame_.width() - 1;
    covariance_ = curvature.bottomRightCorner(size, size);
    if (frame_.face().count_follows || !(curvature(0, 0) > 0)) return;
    covariance_ -= curvature.col(0).tail(size) * curvature.row(0).tail(size) / curvature(0, 0);
  }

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
    last_log_p_.resize(0);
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
  // its state. A row at rest has no spring.
  bool factor() {
    const Vector& supply = frame_.face().supply;
    springs_.resize(network_.rows());
    Vector finishing = (-supply).cwiseMax(0);
    for (Index row = 0; row < network_.rows(); ++row) {
      if (!frame_.face().is_observed(row)) finishing[network_.from[row]] += row_mass_[row];
    }
    Vector arriving = supply.cwiseMax(0);
    network_.for_each_cell([&](Index cell, Index row, Index, Index to) {
      arriving[to] += row_mass_[row] * transition_[cell];
    });
    for (Index row = 0; row < network_.rows(); ++row) {
      const double visits = std::max(arriving[network_.from[row]] / network_.forget, kLeastMass);
      may_rest_[row] = static_cast<std::uint8_t>(!frame_.face().is_observed(row) ||
                                                 finishing[network_.from[row]] > 0);
      if (doubted_[row] != 0 && may_rest_[row] == 0) row_mass_[row] = visits;
      const bool resting = row_mass_[row] == 0 && excess_[row] <= 0;
      springs_[row] = resting ? 0 : kStiffness * std::max(row_mass_[row], visits);
    }
    return system_.factor(transition_, row_mass_, springs_ - row_mass_);
  }

  struct Move {
    Vector step;
    Vector left;  // Each row's excess after the step, to first order.
    Vector row_mass;
    double squared = 0;  // The step's length.
  };

  // Takes each row's mean out of change_, and returns those means.
  Vector centre_change() {
    Vector means(network_.rows());
    for (Index row = 0; row < network_.rows(); ++row) {
      means[row] = in_row(change_, row).dot(in_row(transition_, row));
      in_row(change_, row).array() -= means[row];
    }
    return means;
  }

  // A row with all but no mass may sum to less than one. Raising it would gain nothing, and can
  // take hundreds of steps on a long chain.
  Vector pressing(const Vector& excess) const {
    return (excess.array() < 0 && -excess.array() * row_mass_.array() < kNegligible)
        .select(0, excess);
  }

  // Newton's step on the system as last factored, when the flows also carry `extra`.
  std::optional<Move> find_move(const Vector& excess, Vector extra) {
    extra += system_.row_total(row_mass_ + springs_.cwiseProduct(excess));
    extra.tail(network_.nodes) -= frame_.face().supply;
    const Vector mean = -system_.eliminate(-extra);
    Matrix curvature = system_.curvature();
    if (frame_.face().count_follows) curvature(0, 0) += kStiffness;
    if (!step_.solve(curvature, mean, frame_.lower(), frame_.upper(), multipliers())) return {};

    Move move{system_.substitute(step_.step()), excess, row_mass_};
    change_.setZero(network_.cells());
    system_.add_tilt(move.step, change_);
    move.left += centre_change();
    move.row_mass += springs_.cwiseProduct(move.left);
    for (Index row = 0; row < network_.rows(); ++row) {
      move.squared +=
          row_mass_[row] * in_row(change_, row).cwiseAbs2().dot(in_row(transition_, row));
    }
    return move;
  }

  void take(const Move& move, double share) {
    point_ += share * move.step;
    for (Index row = 0; row < network_.rows(); ++row) {
      const double now = row_mass_[row];
      const double next = now + share * (move.row_mass[row] - now);
      doubted_[row] = static_cast<std::uint8_t>(next < 0.5 * now || next < kLeastMass);
      row_mass_[row] = std::max(next, may_rest_[row] != 0 ? 0 : 0.1 * now);
    }
  }

  // Moves the last solution to first order in the change of log p, with the factors it left.
  void predict(const Vector& log_p) {
    change_ = log_p.head(network_.cells()) - last_log_p_.head(network_.cells());
    const Vector excess =
        pressing(excess_.cwiseMin(0) + centre_change()) - pressing(excess_.cwiseMin(0));
    std::optional<Move> move = find_move(excess, system_.total(mass_.cwiseProduct(change_)));
    if (!move || !move->step.allFinite()) return;
    // A row at rest may have been left a soft spring, which is no reason to wake it.
    move->row_mass = (row_mass_.array() > 0).select(move->row_mass, 0);
    take(*move, 1);
  }

  bool newton(const Vector& log_p) {
    bool may_whiten = true;
    double worst_excess = kInfinity;
    for (int iteration = 0; iteration < 20; ++iteration) {
      monitor_.checkpoint();
      evaluate(log_p);
      if (!excess_.allFinite() || !factor()) return false;
      if (may_whiten && frame_.is_poor(system_.moments())) {
        change_.setZero(network_.cells());
        spread(row_mass_);
        frame_.whiten(mass_, point_.head(frame_.width()));
        may_whiten = false;
        continue;
      }
      const std::optional<Move> move =
          find_move(pressing(excess_), Vector::Zero(system_.dimension()));
      if (!move || !(move->squared < 1e3)) return false;
      if (has_settled(*move)) {
        point_ += move->step;
        transition_.array() *= (1 + change_.array()).max(0);
        excess_ = move->left;
        row_mass_ = move->row_mass.cwiseMax(0);
        divergence_ = system_.support(point_) - move->row_mass.dot(move->left) - move->squared / 2;
        return true;
      }
      // Large excesses that only all but empty rows still have can linger for hundreds of steps.
      const double worst = std::exchange(worst_excess, excess_.maxCoeff());
      if (move->squared < kNegligible && worst_excess > std::max(1.0, 0.8 * worst)) return false;
      take(*move, std::min(1.0, 1 / std::sqrt(move->squared)));
    }
    return false;
  }

  // Settled means a short step, no row that sums above one (which makes the value a lower bound),
  // and masses that are not negative and balance (which makes it an upper bound).
  bool has_settled(const Move& move) {
    const Vector& next_mass = move.row_mass;
    const bool still = move.squared + step_.released_gain() <= tolerance_ * tolerance_ &&
                       std::max(excess_.maxCoeff(), move.left.maxCoeff()) <= tolerance_ &&
                       next_mass.dot(excess_.cwiseAbs()) <= tolerance_ &&
                       (next_mass - row_mass_).lpNorm<1>() <= 10 * tolerance_;
    if (!still) return false;
    spread(next_mass);
    const Vector sizes = system_.moments().diagonal().cwiseSqrt();
    const Vector total = system_.total(mass_);
    if (system_.shortfall(total, sizes, frame_.lower(), frame_.upper()) >
        std::max(kBalanced, 10 * tolerance_ * tolerance_))
      return false;
    // Large multipliers make even that much of a miss count.
    const Vector next = point_ + move.step;
    const double value = system_.support(next);
    return std::abs(total.dot(next) - value) <=
           tolerance_ * (1 + std::abs(value)) / 100 + kRounding * next.cwiseAbs().maxCoeff();
  }

  Status from_barrier(const Vector& log_p) {
    BarrierResult result =
        solve_by_barrier(frame_.face(), log_p, tolerance_ * tolerance_, monitor_);
    if (result.status == Status::kInfeasible) return result.status;
    frame_.whiten(result.mass, point_.head(frame_.width()));
    const auto adopt = [&] {
      point_ = result.point;
      point_.head(frame_.width()) = frame_.from_unmixed(result.point.head(frame_.width()));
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
    return factor() ? Status::kOptimal : Status::kUnverified;
  }

  const Network& network_;
  FlowSystem system_;
  BoundedStep step_;
  Trail trail_;       // Of predict()'s errors.
  int failures_ = 0;  // In a row.
  Vector last_log_p_;
  Vector springs_;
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
