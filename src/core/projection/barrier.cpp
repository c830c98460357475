#include "barrier.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <array>
#include <cmath>

#include "cycles.h"
#include "flow_system.h"
#include "slacks.h"

namespace sanov {
namespace {

// Errors are measured as a share of 1 + D.
constexpr double kLeastError = 1e-13;
constexpr double kAcceptable = 1e-8;

// A fainter barrier gains nothing, and lets the potentials of unused states drift.
constexpr double kLeastProduct = 1e-17;

struct Attempt {
  // Cells that cost more than this start with less mass.
  double dearest;
  // Keeps a row's curvature from fading with the barrier. More of it resolves fainter flows between
  // classes of states, and less of it closer contests between them.
  double damping;
};

constexpr std::array<Attempt, 4> kAttempts{
    {{1e3, 1e-6}, {1e3, 1e-3}, {kInfinity, 1e-6}, {1e3, 1e-9}}};

// The variables that stay positive: each cell's mass, then each finite bound's slack, with their
// prices. A bound's price is its part of the multiplier.
struct Iterate {
  Vector point;
  Array amount;
  Array price;
};

double room(const Array& value, const Array& change) {
  return 1 / std::max((-change / value).maxCoeff(), 1e-300);
}

// The cells' part of the start. Those that cost more than `dearest` get less mass.
Iterate first_iterate(const Array& cost, double dearest) {
  const double level = std::clamp(cost.maxCoeff(), 1.0, dearest);
  return {Vector(), level / static_cast<double>(cost.size()) / cost.max(level), cost.max(level)};
}

Frame fitted_frame(const Face& face, const Vector& weights) {
  Frame frame(face);
  Vector multipliers = Vector::Zero(face.width());
  frame.whiten(weights, multipliers);
  return frame;
}

class Barrier {
 public:
  Barrier(const Face& face, const Vector& log_p, const Attempt& attempt)
      : network_(face.network),
        cells_(network_.cells()),
        cost_(-log_p.head(cells_)),
        damping_(attempt.damping),
        now_(first_iterate(cost_, attempt.dearest)),
        frame_(fitted_frame(face, now_.amount)),
        system_(frame_),
        slacks_(frame_) {
    const Index size = cells_ + slacks_.size();
    now_.point.setZero(system_.dimension());
    now_.price.conservativeResizeLike(Array::Constant(size, now_.amount[0] * now_.price[0]));
    now_.amount.conservativeResizeLike(Array::Ones(size));
    update_slacks();
    const Index bounded = face.width() - face.equalities();
    now_.point.segment(face.equalities(), bounded) =
        slacks_.multipliers().cwiseQuotient(frame_.mixing().diagonal().tail(bounded));
    best_ = {Status::kUnverified, 0, Vector::Zero(system_.dimension()),
             Vector::Zero(padded(cells_))};
  }

  const BarrierResult& run(double wanted, Monitor& monitor) {
    for (int iteration = 0, stalled = 0; iteration < 300 && stalled < 10; ++iteration) {
      monitor.checkpoint();
      linearise();
      const bool improved = judge();
      if (best_.status == Status::kInfeasible ||
          best_error_ < std::clamp(wanted, kLeastError, kAcceptable))
        break;
      const bool near_end =
          best_error_ < kAcceptable || (now_.amount * now_.price).mean() < kLeastError;
      stalled = improved || !near_end ? 0 : stalled + 1;
      if (!factor() || !advance()) break;
    }
    return best_;
  }

 private:
  auto mass() const { return now_.amount.head(cells_); }

  Vector by_row(const Array& by_cell) const {
    Vector sums(network_.rows());
    for (Index row = 0; row < sums.size(); ++row) {
      sums[row] = network_.in_row(by_cell, row).sum();
    }
    return sums;
  }

  Array by_cell(const Vector& rows) const {
    Array values(cells_);
    network_.for_each_cell([&](Index cell, Index row, Index, Index) { values[cell] = rows[row]; });
    return values;
  }

  void update_slacks() {
    slacks_.update(now_.amount.tail(slacks_.size()), now_.price.tail(slacks_.size()));
  }

  // The residuals of the conditions for an optimum.
  void linearise() {
    Vector padded_mass = Vector::Zero(padded(cells_));
    padded_mass.head(cells_) = mass();
    Matrix moments(frame_.width(), frame_.width());
    kernel().gram(frame_.columns(), padded_mass.data(), moments.data());
    update_slacks();
    if (frame_.is_poor(moments + slacks_.curvature(), frame_.width())) {
      frame_.whiten(mass(), now_.point.head(frame_.width()), slacks_.give());
      update_slacks();
    }
    row_mass_ = by_row(mass());
    gradient_ = (mass() / by_cell(row_mass_)).log() + cost_;
    tilt_.setZero(cells_);
    system_.add_tilt(now_.point, tilt_);
    total_ = system_.total(mass());
  }

  // Compares the type's own relative entropy with the dual bound, and keeps the best pair so far.
  bool judge() {
    const Face& face = frame_.face();
    Vector exponents = tilt_ - cost_.matrix();
    const Vector excess = system_.normalise_rows(exponents);
    double observed_excess = -kInfinity;
    double other_excess = 0;
    for (Index row = 0; row < excess.size(); ++row) {
      double& largest = face.is_observed(row) ? observed_excess : other_excess;
      largest = std::max(largest, excess[row]);
    }
    Vector goal(system_.dimension());
    goal << slacks_.means(), face.supply;
    const double slack_value = (now_.amount * now_.price).tail(slacks_.size()).sum();
    const double bound = goal.dot(now_.point) - slack_value - observed_excess -
                         face.supply.lpNorm<1>() * other_excess;
    const Vector sizes =
        frame_.features().topRows(cells_).cwiseAbs().transpose() * mass().matrix() +
        slacks_.mean_sizes();
    const double rounding =
        kRounding *
        ((tilt_.array().abs() * mass()).sum() +
         now_.point.head(sizes.size()).cwiseAbs().dot(sizes) +
         (network_.nodes > 1 ? now_.point.tail(network_.nodes).cwiseAbs().maxCoeff() : 0));
    // No type is further from the model than its dearest cell.
    if (!face.known_feasible && bound > 1 + 2 * cost_.maxCoeff() + 100 * rounding) {
      best_.status = Status::kInfeasible;
    }

    const Vector means = goal.head(frame_.width());
    const double missed =
        std::max(system_.shortfall(total_, sizes, means, means), slacks_.disagreement());
    const double value = (mass() * gradient_).sum();
    if (bound - rounding > best_bound_ - best_rounding_) {
      best_bound_ = bound;
      best_rounding_ = rounding;
      best_.point = now_.point;
      best_.point.head(frame_.width()) = frame_.mixing() * now_.point.head(frame_.width());
      best_.point.segment(face.equalities(), face.width() - face.equalities()) =
          slacks_.multipliers();
    }
    const double gap = std::abs(value - best_bound_) / (1 + std::abs(value));
    const double error = std::max(missed, gap);
    off_path_ = missed < 1e-6 && value - bound > 10 * (now_.amount * now_.price).sum() + rounding;
    if (!(error < best_error_) || best_.status == Status::kInfeasible) return false;
    const bool clearly = error < best_error_ / 2;
    best_error_ = error;
    best_.status = error < kAcceptable ? Status::kOptimal : Status::kUnverified;
    best_.divergence = best_bound_;
    best_.mass.head(cells_) = mass();
    return clearly;
  }

  // The objective's Hessian is diagonal less one square for each row, and so its inverse is
  // diag(ease_) plus a square for each row, with the weight row_ease_.
  bool factor() {
    const auto price = now_.price.head(cells_);
    ease_ = mass() / (1 + price);
    row_ease_ = (by_row(ease_ * price) + damping_ * row_mass_).cwiseInverse();
    if (!system_.factor(ease_, Vector::Ones(network_.rows()), row_ease_)) return false;
    Matrix curvature = system_.curvature() + slacks_.curvature();
    curvature.diagonal() += kEpsilon * system_.moments().diagonal();
    if (frame_.face().count_follows) curvature(0, 0) += row_ease_.dot(row_mass_.cwiseAbs2());
    for (const double ridge : {0.0, 1e-14, 1e-11, 1e-8, 1e-5}) {
      curvature.diagonal() +=
          ridge * (curvature.diagonal().cwiseAbs() + system_.moments().diagonal());
      if (columns_factor_.compute(curvature).info() == Eigen::Success) return true;
    }
    return false;
  }

  Array ease(const Array& force) const {
    return ease_ * (force + by_cell(by_row(ease_ * force).cwiseProduct(row_ease_)));
  }

  // Newton's step towards amount * price = products.
  Iterate direction(const Array& products) {
    const Index width = frame_.width();
    const Array pull = products / now_.amount - now_.price;
    const Array slack_products = products.tail(slacks_.size());
    Iterate step{Vector::Zero(system_.dimension()), Array(pull.size()), Array()};
    Array change = ease(tilt_.array() - gradient_ + products.head(cells_) / mass());
    // Later rounds refine: the system is ill-conditioned near the end.
    for (int round = 0; round < 2; ++round) {
      Vector residual(system_.dimension());
      residual << slacks_.means_after(step.point.head(width), slack_products), frame_.face().supply;
      residual -= total_ + system_.total(change);
      const Vector correction =
          system_.substitute(columns_factor_.solve(system_.eliminate(residual)));
      Vector force = Vector::Zero(cells_);
      system_.add_tilt(correction, force);
      step.point += correction;
      change += ease(force);
    }
    step.amount << change, slacks_.change_after(step.point.head(width), slack_products);
    step.price = pull - now_.price * step.amount / now_.amount;
    return step;
  }

  double room_for(const Iterate& step) const {
    return std::min(room(now_.amount, step.amount), room(now_.price, step.price));
  }

  // Mehrotra's predictor and corrector, but the barrier is held while the logarithms' curvature
  // has the point off its path.
  Array next_products() {
    const double product = (now_.amount * now_.price).mean();
    recentred_ = off_path_ && recentred_ < 6 ? recentred_ + 1 : 0;
    if (recentred_ > 0) return Array::Constant(now_.amount.size(), product);
    const Iterate greedy = direction(Array::Zero(now_.amount.size()));
    const double reach = std::min(1.0, room_for(greedy));
    const double shrink = std::max(std::pow(1 - reach, 2), 0.02);
    return std::max(shrink * product, kLeastProduct) - reach * greedy.amount * greedy.price;
  }

  bool advance() {
    const Iterate step = direction(next_products());
    const double share = std::min(1.0, 0.97 * room_for(step));
    now_.point += share * step.point;
    now_.amount += share * step.amount;
    now_.price += share * step.price;
    return now_.point.allFinite() && now_.amount.allFinite() && now_.price.allFinite();
  }

  const Network& network_;
  Index cells_;
  Array cost_;
  double damping_;
  Iterate now_;
  Frame frame_;
  FlowSystem system_;
  Slacks slacks_;
  Vector row_mass_;
  Array gradient_;
  Vector tilt_;
  Vector total_;
  Array ease_;
  Vector row_ease_;
  Eigen::LLT<Matrix> columns_factor_;
  BarrierResult best_;
  double best_error_ = kInfinity;
  double best_bound_ = -kInfinity;
  double best_rounding_ = 0;
  bool off_path_ = false;  // The gap is wider than the barrier alone explains.
  int recentred_ = 0;
};

BarrierResult attempt_in_turn(const Face& face, const Vector& log_p, double wanted,
                              Monitor& monitor) {
  BarrierResult result;
  for (const Attempt& attempt : kAttempts) {
    result = Barrier(face, log_p, attempt).run(wanted, monitor);
    if (result.status != Status::kUnverified) break;
  }
  return result;
}

}  // namespace

BarrierResult solve_by_barrier(const Face& face, const Vector& log_p, double wanted,
                               Monitor& monitor) {
  BarrierResult result = attempt_in_turn(face, log_p, wanted, monitor);
  if (result.status != Status::kUnverified || face.network.nodes == 1) return result;
  const CycleFace reduced(face);
  BarrierResult again = attempt_in_turn(reduced.face, log_p, wanted, monitor);
  reduced.restore(again.point);
  return again.status == Status::kUnverified ? result : again;
}

}  // namespace sanov
