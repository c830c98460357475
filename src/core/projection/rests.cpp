#include "rests.h"

#include <algorithm>

namespace sanov {

Rests::Rests(const Face& face)
    : face_(face), may_rest_(face.network.rows()), resting_(face.network.rows()) {}

// Every other state that is entered must be left.
void Rests::find_finishes() {
  const Network& network = face_.network;
  Mask finishes(network.nodes);
  for (Index row = 0; row < network.rows(); ++row) {
    const Index from = network.from[row];
    if (face_.supply[from] < 0 || !(face_.is_observed(row) || is_resting(row))) finishes[from] = 1;
  }
  for (Index row = 0; row < network.rows(); ++row) {
    may_rest_[row] = face_.is_observed(row) ? finishes[network.from[row]] : 1;
    resting_[row] &= may_rest_[row];
  }
}

void Rests::start(Vector& row_mass, const Vector& faint) {
  for (Index row = 0; row < row_mass.size(); ++row) {
    resting_[row] = static_cast<std::uint8_t>(row_mass[row] <= faint[row]);
  }
  find_finishes();
  for (Index row = 0; row < row_mass.size(); ++row) {
    if (is_resting(row)) row_mass[row] = 0;
  }
  reached_ = row_mass;
}

bool Rests::revise(const Vector& next_mass, const Vector& next_excess, Vector& row_mass) {
  Index changed = -1;
  double share = 1;
  for (Index row = 0; row < row_mass.size(); ++row) {
    if (!may_rest(row) || is_resting(row) || next_mass[row] >= -kRounding) continue;
    const double to_zero = reached_[row] / (reached_[row] - next_mass[row]);
    if (to_zero < share) changed = row;
    share = std::min(share, to_zero);
  }
  reached_ = (reached_ + share * (next_mass - reached_)).cwiseMax(0);
  if (changed < 0) {
    double worst = kRounding;
    for (Index row = 0; row < row_mass.size(); ++row) {
      if (!is_resting(row) || next_excess[row] <= worst) continue;
      changed = row;
      worst = next_excess[row];
    }
  }
  if (changed < 0) return false;
  resting_[changed] ^= 1U;
  row_mass[changed] = 0;
  find_finishes();
  return true;
}

}  // namespace sanov
