#include "long_run.h"

#include "../projection/state_reduction.h"

namespace sanov {
namespace {

// The [to, from] matrix between the states' `places`, without those whose place is -1.
Matrix placed_moves(const Network& network, const Vector& p, const Indices& places, Index size) {
  Matrix moves = Matrix::Zero(size, size);
  network.for_each_cell([&](Index cell, Index, Index from, Index to) {
    if (places[from] >= 0) moves(places[to], places[from]) += p[cell];
  });
  return moves;
}

}  // namespace

LongRun::LongRun(const Network& network) : network_(network), classes_(network.nodes, -1) {
  const Indices component = strong_classes(network);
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
  const Vector visits = StateReduction(placed_moves(network_, p, places, size), 1).stationary();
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
  return StateReduction(placed_moves(network_, p, places, size), class_count_).absorption();
}

}  // namespace sanov
