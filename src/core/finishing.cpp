#include "finishing.h"

#include <algorithm>
#include <cmath>

namespace sanov {

double loosen_finishes(const Face& face, const Ends& ends, double n, const Vector& row_mass,
                       const Vector& excess, Vector& springs) {
  // Endless returns are stood in for by as many as the other rows' springs can resolve.
  constexpr double kEndless = 1e-2 * kStiffness;
  const Network& network = face.network;
  Vector visits = face.count_follows ? ends.finishes : Vector::Ones(network.nodes);
  for (Index row = 0; row < network.rows(); ++row) {
    const Index node = network.from[row];
    if (ends.finishes[node] == 0) continue;
    const double seen = n * row_mass[row] + ends.finishes[node];
    if (face.count_follows) {
      visits[node] = seen;
      continue;
    }
    const double leaving = row_mass[row] > 0 ? 0 : -std::expm1(std::min(excess[row], 0.0));
    visits[node] = 1 / std::max(leaving, 1 / std::sqrt(1 + kEndless * seen));
    springs[row] = visits[node] * (visits[node] - 1) / (kTwoPi * n);
  }
  const auto finishes = ends.finishes.array();
  return (finishes > 0).select(finishes * visits.array().log(), 0).sum() / finishes.sum();
}

void loosen_unknown_ends(const Face& face, double share, const Vector& row_mass, Vector& springs) {
  const Network& network = face.network;
  Vector occupancy = Vector::Zero(network.nodes);
  for (Index row = 0; row < network.rows(); ++row) {
    if (face.is_observed(row)) occupancy[network.from[row]] = row_mass[row];
  }
  for (Index row = 0; row < network.rows(); ++row) {
    if (face.is_observed(row)) continue;
    const Index to = network.to[network.row_start[row]];
    springs[row] = share * (occupancy[network.from[row]] + occupancy[to]);
  }
}

}  // namespace sanov
