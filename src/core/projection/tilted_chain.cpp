#include "tilted_chain.h"

#include <algorithm>

#include "finishing.h"

namespace sanov {
namespace {

// Every state that is entered must be left, however seldom.
constexpr double kLeastMass = 1e-40;

}  // namespace

TiltedChain::TiltedChain(const Frame& frame, const Vector& point)
    : frame_(frame),
      network_(frame.face().network),
      point_(point),
      system_(frame),
      step_(frame.width()),
      rests_(frame.face()),
      springs_(network_.rows()) {}

void TiltedChain::restart() {
  row_mass_.setConstant(network_.rows(), 1 / static_cast<double>(network_.rows()));
  doubted_.assign(network_.rows(), 1);
}

void TiltedChain::adopt(const Vector& mass) {
  for (Index row = 0; row < network_.rows(); ++row)
    row_mass_[row] = network_.in_row(mass, row).sum();
  doubted_.assign(network_.rows(), 0);
  rests_.start(row_mass_, -excess_);
}

void TiltedChain::adopt_transitions(const Vector& mass) {
  for (Index row = 0; row < network_.rows(); ++row) {
    network_.in_row(transition_, row) =
        network_.in_row(mass, row) / network_.in_row(mass, row).sum();
  }
}

void TiltedChain::evaluate(const Vector& log_p) {
  transition_ = log_p.head(network_.cells());
  system_.add_tilt(point_, transition_);
  excess_ = system_.normalise_rows(transition_);
  rests_.start(row_mass_, Vector::Zero(network_.rows()));
}

// A doubted mass is taken from the flow into its state.
bool TiltedChain::factor() {
  Vector arriving = frame_.face().supply.cwiseMax(0);
  network_.for_each_cell([&](Index cell, Index row, Index, Index to) {
    arriving[to] += row_mass_[row] * transition_[cell];
  });
  for (Index row = 0; row < network_.rows(); ++row) {
    const double visits = std::max(arriving[network_.from[row]] / network_.forget, kLeastMass);
    if (doubted_[row] != 0 && !rests_.may_rest(row)) row_mass_[row] = visits;
    springs_[row] = rests_.is_resting(row) ? 0 : kStiffness * std::max(row_mass_[row], visits);
  }
  return factor(springs_);
}

bool TiltedChain::factor(const Vector& springs) {
  springs_ = springs;
  return system_.factor(transition_, row_mass_, springs_ - row_mass_);
}

std::optional<TiltedChain::Move> TiltedChain::newton_move(int& changes) {
  do {
    std::optional<Move> move = find_move(pressing(excess_), Vector::Zero(system_.dimension()));
    if (!move) return move;
    // A step too long to take whole says little of which masses will vanish.
    const Vector& next_mass = move->squared < 1 ? move->row_mass : row_mass_;
    if (!rests_.revise(next_mass, move->left, row_mass_)) return move;
  } while (--changes > 0 && factor());
  return {};
}

std::optional<TiltedChain::Move> TiltedChain::predicted_move(Vector change, const Vector& mass) {
  const Vector excess =
      pressing(excess_.cwiseMin(0) + centre(change)) - pressing(excess_.cwiseMin(0));
  std::optional<Move> move = find_move(excess, system_.total(mass.cwiseProduct(change)));
  if (!move || !move->step.allFinite()) return {};
  // A row at rest may have been left a soft spring, which is no reason to wake it.
  move->row_mass = (row_mass_.array() > 0).select(move->row_mass, 0);
  return move;
}

void TiltedChain::take(const Move& move, double share) {
  for (Index row = 0; row < network_.rows(); ++row) {
    const double now = row_mass_[row];
    const double next = now + share * (move.row_mass[row] - now);
    doubted_[row] = static_cast<std::uint8_t>(next < 0.5 * now || next < kLeastMass);
    row_mass_[row] = std::max(next, rests_.may_rest(row) && share == 1 ? 0 : 0.1 * now);
  }
}

void TiltedChain::finish(const Move& move) {
  transition_.array() *= (1 + move.change.array()).max(0);
  excess_ = move.left;
  row_mass_ = move.row_mass.cwiseMax(0);
}

Vector TiltedChain::mass_after(const Move& move) const {
  return spread(transition_.array() * (1 + move.change.array()).max(0), move.row_mass);
}

Vector TiltedChain::innovations(Index column) const {
  const Matrix& curvature = system_.curvature();
  Vector multipliers = Vector::Unit(frame_.width(), column);
  if (!frame_.face().count_follows && curvature(0, 0) > 0) {
    multipliers[0] = -curvature(0, column) / curvature(0, 0);
  }
  Vector change = Vector::Zero(network_.cells());
  system_.add_tilt(system_.response(multipliers), change);
  centre(change);
  return change;
}

Vector TiltedChain::spread(Vector by_cell, const Vector& row_mass) const {
  for (Index row = 0; row < network_.rows(); ++row) {
    network_.in_row(by_cell, row) *= std::max(row_mass[row], 0.0);
  }
  return by_cell;
}

// Takes each row's mean out of `change`, and returns those means.
Vector TiltedChain::centre(Vector& change) const {
  Vector means(network_.rows());
  for (Index row = 0; row < network_.rows(); ++row) {
    means[row] = network_.in_row(change, row).dot(network_.in_row(transition_, row));
    network_.in_row(change, row).array() -= means[row];
  }
  return means;
}

// A row with all but no mass may sum to less than one. Raising it would gain nothing, and can take
// hundreds of steps on a long chain.
Vector TiltedChain::pressing(Vector excess) const {
  for (Index row = 0; row < network_.rows(); ++row) {
    const bool is_faint = excess[row] < 0 && -excess[row] * row_mass_[row] < kHiddenGain;
    if (is_faint && !rests_.may_rest(row)) excess[row] = 0;
  }
  return excess;
}

// Newton's step on the system as last factored, when the flows also carry `extra`.
std::optional<TiltedChain::Move> TiltedChain::find_move(const Vector& excess, Vector extra) {
  extra += system_.row_total(row_mass_ + springs_.cwiseProduct(excess));
  extra.tail(network_.nodes) -= frame_.face().supply;
  const Vector mean = -system_.eliminate(-extra);
  Matrix curvature = system_.curvature();
  if (frame_.face().count_follows) curvature(0, 0) += kStiffness;
  if (!step_.solve(curvature, mean, frame_.lower(), frame_.upper(), point_.head(frame_.width()))) {
    return {};
  }

  Move move{system_.substitute(step_.step()), excess, row_mass_,
            Vector::Zero(network_.cells()),   0,      step_.released_gain()};
  system_.add_tilt(move.step, move.change);
  move.left += centre(move.change);
  move.row_mass += springs_.cwiseProduct(move.left);
  for (Index row = 0; row < network_.rows(); ++row) {
    move.squared +=
        row_mass_[row] *
        network_.in_row(move.change, row).cwiseAbs2().dot(network_.in_row(transition_, row));
  }
  return move;
}

}  // namespace sanov
