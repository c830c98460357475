#include "barrier.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <array>
#include <cmath>

#include "flow_system.h"

namespace sanov {
namespace {

using Array = Eigen::ArrayXd;

// Errors are measured as a share of 1 + D.
constexpr double kWanted = 1e-13;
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

class Barrier {
 public:
  Barrier(Frame& frame, const Vector& log_p)
      : frame_(frame),
        network_(frame.face().network),
        cells_(network_.cells()),
        system_(frame),
        cost_(-log_p.head(cells_)) {
    for (Index j = frame.face().equalities(); j < frame.width(); ++j) {
      if (std::isfinite(frame.lower()[j])) bounds_.push_back({j, 1});
      if (std::isfinite(frame.upper()[j])) bounds_.push_back({j, -1});
    }
    best_ = {Status::kUnverified, 0, Vector::Zero(system_.dimension()),
             Vector::Zero(padded(cells_))};
  }

  const BarrierResult& run(const Attempt& attempt, Monitor& monitor) {
    start(attempt.dearest);
    for (int iteration = 0, stalled = 0; iteration < 300 && stalled < 10; ++iteration) {
      monitor.checkpoint();
      linearise();
      const bool improved = judge();
      if (best_.status == Status::kInfeasible || best_error_ < kWanted) break;
      const bool near_end =
          best_error_ < kAcceptable || (now_.amount * now_.price).mean() < kWanted;
      stalled = improved || !near_end ? 0 : stalled + 1;
      if (!factor(attempt.damping) || !advance()) break;
    }
    return best_;
  }

 private:
  struct Bound {
    Index column;
    double sign;  // 1 for a lower bound.
  };

  auto mass() const { return now_.amount.head(cells_); }
  double limit(const Bound& b) const {
    return (b.sign > 0 ? frame_.lower() : frame_.upper())[b.column];
  }

  Vector by_row(const Array& by_cell) const {
    Vector sums(network_.rows());
    for (Index row = 0; row < sums.size(); ++row) {
      sums[row] = by_cell.segment(network_.row_start[row], network_.row_size(row)).sum();
    }
    return sums;
  }

  Array by_cell(const Vector& rows) const {
    Array values(cells_);
    network_.for_each_cell([&](Index cell, Index row, Index, Index) { values[cell] = rows[row]; });
    return values;
  }

  void start(double dearest) {
    const Index size = cells_ + length(bounds_);
    const double level = std::clamp(cost_.maxCoeff(), 1.0, dearest);
    const double product = level / static_cast<double>(cells_);
    now_ = {Vector::Zero(system_.dimension()), Array::Ones(size), Array::Constant(size, product)};
    now_.price.head(cells_) = cost_.max(level);
    now_.amount.head(cells_) = product / now_.price.head(cells_);
    whiten();
    now_.amount.tail(length(bounds_)).setOnes();
    now_.price.tail(length(bounds_)).setConstant(product);
  }

  void whiten() {
    const Index width = frame_.width();
    const Matrix before = frame_.mixing();
    frame_.whiten(mass(), now_.point.head(width));
    best_.point.head(width) = frame_.from_unmixed(before * best_.point.head(width));
    for (Index i = 0; i < length(bounds_); ++i) {
      const Index j = bounds_[i].column;
      now_.amount[cells_ + i] *= frame_.mixing()(j, j) / before(j, j);
      now_.price[cells_ + i] *= before(j, j) / frame_.mixing()(j, j);
    }
  }

  // The residuals of the conditions for an optimum.
  void linearise() {
    Vector padded_mass = Vector::Zero(padded(cells_));
    padded_mass.head(cells_) = mass();
    Matrix moments(frame_.width(), frame_.width());
    kernel().gram(frame_.columns(), padded_mass.data(), moments.data());
    if (frame_.is_poor(moments)) whiten();

    now_.point.segment(frame_.face().equalities(), frame_.width() - frame_.face().equalities())
        .setZero();
    for (Index i = 0; i < length(bounds_); ++i) {
      now_.point[bounds_[i].column] += bounds_[i].sign * now_.price[cells_ + i];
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
    const double bound =
        system_.support(now_.point) - observed_excess - face.supply.lpNorm<1>() * other_excess;
    const Vector sizes = frame_.features().topRows(cells_).cwiseAbs().transpose() * mass().matrix();
    const double rounding =
        kRounding *
        ((tilt_.array().abs() * mass()).sum() +
         now_.point.head(sizes.size()).cwiseAbs().dot(sizes) +
         (network_.nodes > 1 ? now_.point.tail(network_.nodes).cwiseAbs().maxCoeff() : 0));
    // No type is further from the model than its dearest cell.
    if (!face.known_feasible && bound > 1 + 2 * cost_.maxCoeff() + 100 * rounding) {
      best_.status = Status::kInfeasible;
    }

    const double missed = system_.shortfall(total_, sizes);
    const double value = (mass() * gradient_).sum();
    if (bound - rounding > best_bound_ - best_rounding_) {
      best_bound_ = bound;
      best_rounding_ = rounding;

      best_.point = now_.point;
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
  bool factor(double damping) {
    const auto price = now_.price.head(cells_);
    ease_ = mass() / (1 + price);
    row_ease_ = (by_row(ease_ * price) + damping * row_mass_).cwiseInverse();
    if (!system_.factor(ease_, Vector::Ones(network_.rows()), row_ease_)) return false;
    stiffness_.setZero(frame_.width());
    for (Index i = 0; i < length(bounds_); ++i) {
      stiffness_[bounds_[i].column] += now_.price[cells_ + i] / now_.amount[cells_ + i];
    }
    Matrix curvature = system_.curvature();
    curvature.diagonal() += kEpsilon * system_.moments().diagonal();
    for (Index j = frame_.face().equalities(); j < frame_.width(); ++j)
      curvature(j, j) += 1 / stiffness_[j];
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
    const Index equalities = frame_.face().equalities();
    const Array pull = products / now_.amount - now_.price;
    Vector goal(system_.dimension());
    goal << frame_.lower().head(equalities), Vector::Zero(width - equalities), frame_.face().supply;
    for (Index i = 0; i < length(bounds_); ++i) {
      const Bound& b = bounds_[i];
      const Index k = cells_ + i;
      goal[b.column] +=
          (b.sign * products[k] + now_.price[k] * limit(b)) / now_.amount[k] / stiffness_[b.column];
    }
    Iterate step{Vector::Zero(goal.size()), Array(pull.size()), Array()};
    Array change = ease(tilt_.array() - gradient_ + products.head(cells_) / mass());
    // Later rounds refine: the system is ill-conditioned near the end.
    for (int round = 0; round < 2; ++round) {
      Vector residual = goal - total_ - system_.total(change);
      for (Index j = equalities; j < width; ++j) residual[j] -= step.point[j] / stiffness_[j];
      const Vector correction =
          system_.substitute(columns_factor_.solve(system_.eliminate(residual)));
      Vector force = Vector::Zero(cells_);
      system_.add_tilt(correction, force);
      step.point += correction;
      change += ease(force);
    }
    step.amount.head(cells_) = change;
    for (Index i = 0; i < length(bounds_); ++i) {
      const Bound& b = bounds_[i];
      const double mean = goal[b.column] - step.point[b.column] / stiffness_[b.column];
      step.amount[cells_ + i] = b.sign * (mean - limit(b)) - now_.amount[cells_ + i];
    }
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

  Frame& frame_;
  const Network& network_;
  Index cells_;
  FlowSystem system_;
  Array cost_;
  std::vector<Bound> bounds_;
  Iterate now_;
  Vector row_mass_;
  Array gradient_;
  Vector tilt_;
  Vector total_;
  Array ease_;
  Vector row_ease_;
  Vector stiffness_;
  Eigen::LLT<Matrix> columns_factor_;
  BarrierResult best_;
  double best_error_ = kInfinity;
  double best_bound_ = -kInfinity;
  double best_rounding_ = 0;
  bool off_path_ = false;  // The gap is wider than the barrier alone explains.
  int recentred_ = 0;
};

}  // namespace

BarrierResult solve_by_barrier(Frame& frame, const Vector& log_p, Monitor& monitor) {
  Barrier barrier(frame, log_p);
  BarrierResult result;
  for (const Attempt& attempt : kAttempts) {
    result = barrier.run(attempt, monitor);
    if (result.status != Status::kUnverified) break;
  }
  return result;
}

}  // namespace sanov
