// Theorem 4 with ends. Its dual maximises FlowSystem::support() while each row of the tilted
// matrix sums to at most one, and the multiplier of that limit is the row's mass. Newton's method
// solves it from a nearby start, and the barrier method supplies one where there is none.
#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "barrier.h"
#include "finishing.h"
#include "solver.h"
#include "tilted_chain.h"
#include "walk.h"

namespace sanov {
namespace {

// Steps are dear, and the last one is applied to the covariance too.
constexpr double kLoosening = 400;

// What the flows may miss by, once the last step is applied to them.
constexpr double kBalanced = 1e-10;

// More changes of the rows at rest would cost more than the barrier method.
constexpr int kMostChanges = 60;

// How much of a guess's earlier misses still counts against it.
constexpr double kMemory = 0.8;

class ChainSolver : public Solver {
 public:
  ChainSolver(const Face& face, double tolerance, Monitor& monitor)
      : Solver(face, kLoosening * tolerance, monitor),
        chain_(frame_, point_),
        trail_(chain_.system().dimension()) {
    restart();
  }

  Status solve(const Vector& log_p, bool turning) override {
    const Index version = frame_.version();
    const Matrix guesses = start_from_best_guess(log_p, turning);
    // Where Newton's method keeps failing, try it less often.
    const bool worth_trying = failures_ < 3 || failures_ % 4 == 0;
    const bool solved =
        worth_trying && newton(log_p) && !has_loose_ends(frame_.face(), chain_.excess());
    failures_ = solved ? 0 : failures_ + 1;
    if (!solved) {
      const Status status = from_barrier(log_p);
      if (status != Status::kOptimal) {
        restart();
        return status;
      }
    }
    read_covariance();
    const bool compares = guesses.size() > 0 && frame_.version() == version;
    if (compares)
      misses_ = kMemory * misses_ + (guesses.colwise() - point_).colwise().norm().transpose();
    if (compares && !turning) {
      trail_.record(point_ - guesses.col(1), false);
    } else {
      trail_.clear();
    }
    last_log_p_ = log_p;
    return Status::kOptimal;
  }

  Vector mass() override { return mass_; }

  Vector innovations(Index column) const override { return chain_.innovations(column); }

  double finishing_term(const Ends& ends, double n) override {
    const Face& face = frame_.face();
    Vector springs = chain_.springs();
    if (ends.unknown > 0) {
      loosen_unknown_ends(face, ends.unknown, n, chain_.row_mass(), chain_.excess(), springs);
      apply(springs);
      // These springs do not hold the ends still, as a first-order guess would need.
      last_log_p_.resize(0);
      return 0;
    }
    const double log_visits =
        loosen_finishes(face, ends, n, chain_.row_mass(), chain_.excess(), springs);
    if (face.count_follows) return log_visits - std::log(n + ends.finishes.sum());
    if (!apply(springs)) return 0;
    const double length_variance = n * std::max(chain_.system().curvature()(0, 0), 0.0);
    return std::min(log_visits - std::log1p(kTwoPi * length_variance) / 2, 0.0);
  }

 private:
  using Move = TiltedChain::Move;

  Index cells() const { return frame_.face().size(); }

  bool apply(const Vector& springs) {
    if (!chain_.factor(springs)) {
      last_log_p_.resize(0);
      return false;
    }
    read_covariance();
    return true;
  }

  // That of the components, given the number of steps.
  void read_covariance() {
    const Matrix& curvature = chain_.system().curvature();
    const Index size = frame_.width() - 1;
    covariance_ = curvature.bottomRightCorner(size, size);
    if (frame_.face().count_follows || !(curvature(0, 0) > 0)) return;
    covariance_ -= curvature.col(0).tail(size) * curvature.row(0).tail(size) / curvature(0, 0);
  }

  void restart() {
    trail_.clear();
    last_log_p_.resize(0);
    point_.setZero(chain_.system().dimension());
    chain_.restart();
  }

  // The guesses are the last solution, its change to first order, and that with its error
  // extrapolated. The bolder ones overshoot where the model is not smooth, as on a Cauchy's far
  // nodes, so take the one that has lately missed by least.
  Matrix start_from_best_guess(const Vector& log_p, bool turning) {
    if (last_log_p_.size() == 0) return {};
    const std::optional<Move> move =
        chain_.predicted_move(log_p.head(cells()) - last_log_p_.head(cells()), mass_);
    if (!move) return {};
    Vector error = Vector::Zero(point_.size());
    if (!trail_.empty() && !turning) trail_.guess(error, false);
    Matrix guesses(point_.size(), 3);
    guesses << point_, point_ + move->step, point_ + move->step + error;
    Index best = misses_[2] <= misses_[1] ? 2 : 1;
    if (misses_[0] < misses_[best]) best = 0;
    if (best > 0) chain_.take(*move, 1);
    point_ = guesses.col(best);
    return guesses;
  }

  bool newton(const Vector& log_p) {
    bool may_whiten = true;
    int changes = kMostChanges;
    double worst_excess = kInfinity;
    for (int iteration = 0; iteration < 20; ++iteration) {
      monitor_.checkpoint();
      chain_.evaluate(log_p);
      if (!chain_.excess().allFinite() || !chain_.factor()) return false;
      if (may_whiten && frame_.is_poor(chain_.system().moments())) {
        frame_.whiten(chain_.mass(), point_.head(frame_.width()));
        may_whiten = false;
        continue;
      }
      const std::optional<Move> move = chain_.newton_move(changes);
      if (!move || !(move->squared < 1e3)) return false;
      if (is_short(*move) && lands_on_type(*move)) {
        point_ += move->step;
        chain_.finish(*move);
        divergence_ =
            chain_.system().support(point_) - move->row_mass.dot(move->left) - move->squared / 2;
        return true;
      }
      // Large excesses that only all but empty rows still have can linger for hundreds of steps.
      const double worst = std::exchange(worst_excess, chain_.excess().maxCoeff());
      if (move->squared < kHiddenGain && worst_excess > std::max(1.0, 0.8 * worst)) return false;
      const double share = std::min(1.0, 1 / std::sqrt(move->squared));
      point_ += share * move->step;
      chain_.take(*move, share);
    }
    return false;
  }

  // With no row that sums above one, the value is a lower bound.
  bool is_short(const Move& move) const {
    const Vector& excess = chain_.excess();
    return move.squared + move.released_gain <= tolerance_ * tolerance_ &&
           std::max(excess.maxCoeff(), move.left.maxCoeff()) <= tolerance_ &&
           move.row_mass.dot(excess.cwiseAbs()) <= tolerance_ &&
           (move.row_mass - chain_.row_mass()).lpNorm<1>() <= 10 * tolerance_;
  }

  // With masses that are not negative and balance, it is an upper bound. Sets mass_.
  bool lands_on_type(const Move& move) {
    const FlowSystem& system = chain_.system();
    mass_ = chain_.mass_after(move);
    const Vector sizes = system.moments().diagonal().cwiseSqrt();
    const Vector total = system.total(mass_);
    if (system.shortfall(total, sizes, frame_.lower(), frame_.upper()) >
        std::max(kBalanced, 10 * tolerance_ * tolerance_))
      return false;
    // Large multipliers make even that much of a miss count.
    const Vector next = point_ + move.step;
    const double value = system.support(next);
    return std::abs(total.dot(next) - value) <=
           tolerance_ * (1 + std::abs(value)) / 100 + kRounding * next.cwiseAbs().maxCoeff();
  }

  Status from_barrier(const Vector& log_p) {
    const BarrierResult result =
        solve_by_barrier(frame_.face(), log_p, tolerance_ * tolerance_, monitor_);
    if (result.status == Status::kInfeasible) return result.status;
    frame_.whiten(result.mass, point_.head(frame_.width()));
    const auto adopt = [&] {
      point_ = result.point;
      point_.head(frame_.width()) = frame_.from_unmixed(result.point.head(frame_.width()));
      chain_.evaluate(log_p);
      chain_.adopt(result.mass);
    };
    adopt();
    if (newton(log_p)) return Status::kOptimal;
    if (result.status != Status::kOptimal) return result.status;

    adopt();
    chain_.adopt_transitions(result.mass);
    divergence_ = result.divergence;
    mass_ = result.mass.head(cells());
    return chain_.factor() ? Status::kOptimal : Status::kUnverified;
  }

  TiltedChain chain_;
  Trail trail_;                                       // Of the first-order guess's errors.
  Eigen::Vector3d misses_ = Eigen::Vector3d::Zero();  // By guess.
  int failures_ = 0;                                  // In a row.
  Vector last_log_p_;
  Vector mass_;
};

}  // namespace

std::unique_ptr<Solver> chain_solver(const Face& face, double tolerance, Monitor& monitor) {
  return std::make_unique<ChainSolver>(face, tolerance, monitor);
}

}  // namespace sanov
