#include "long_run.h"

#include <limits>

namespace sanov {
namespace {

// A smaller chance of leaving a state may be made of probabilities that have underflowed.
constexpr double kLeastLeaving = 1e-290;

// Removes all but the first `kept` states of a [to, from] matrix, the last first. Each column then
// has where its state goes among the earlier ones, and each row its visits for one of theirs.
void eliminate_states(Matrix& moves, Index kept) {
  for (Index last = moves.cols() - 1; last >= kept; --last) {
    double leaving = moves.col(last).head(last).sum();
    if (leaving < kLeastLeaving) leaving = std::numeric_limits<double>::quiet_NaN();
    moves.col(last).head(last) /= leaving;
    for (Index from = 0; from < last; ++from) {
      if (moves(last, from) == 0) continue;
      moves.col(from).head(last) += moves(last, from) * moves.col(last).head(last);
    }
    moves.row(last).head(last) /= leaving;
  }
}

// The matrix between the states' `places`, without those whose place is -1.
Matrix placed_moves(const Network& network, const Vector& p, const Indices& places, Index size) {
  Matrix moves = Matrix::Zero(size, size);
  network.for_each_cell([&](Index cell, Index, Index from, Index to) {
    if (places[from] >= 0) moves(places[to], places[from]) += p[cell];
  });
  return moves;
}

}  // namespace

LongRun::LongRun(const Network& network) : network_(network), classes_(network.nodes, -1) {
  const Indices component = spanning_forest(network.subset(which(on_cycles(network)))).root;
  Mask is_left(network.nodes);
  network.for_each_cell([&](Index, Index, Index from, Index to) {
    if (component[from] != component[to]) is_left[component[from]] = 1;
  });
  Indices numbers(network.nodes, -1);
  for (Index state = 0; state < network.nodes; ++state) {
    if (is_left[component[state]] != 0) continue;
    if (numbers[component[state]] < 0) numbers[component[state]] = class_count_++;
    classes_[state] = numbers[component[state]];
  }
}

Vector LongRun::stationary(const Vector& p) const {
  Indices places = classes_;
  Index size = 0;
  for (Index& place : places) place = place < 0 ? -1 : size++;
  Matrix moves = placed_moves(network_, p, places, size);
  eliminate_states(moves, 1);
  Vector visits = Vector::Ones(size);
  for (Index i = 1; i < size; ++i) {
    visits[i] = moves.row(i).head(i).dot(visits.head(i));
    visits.head(i + 1) /= visits.head(i + 1).sum();  // A long drift would overflow.
  }
  Vector shares = Vector::Zero(network_.nodes);
  for (Index state = 0; state < network_.nodes; ++state) {
    if (places[state] >= 0) shares[state] = visits[places[state]];
  }
  return shares;
}

Matrix LongRun::absorption(const Vector& p) const {
  Indices places = classes_;
  Index size = class_count_;
  for (Index& place : places) place = place < 0 ? size++ : place;
  Matrix moves = placed_moves(network_, p, places, size);
  eliminate_states(moves, class_count_);
  Matrix ends = Matrix::Identity(class_count_, size);
  for (Index i = class_count_; i < size; ++i) ends.col(i) = ends.leftCols(i) * moves.col(i).head(i);
  return ends.rightCols(size - class_count_);
}

}  // namespace sanov
