#include "finishing.h"

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

// How often a chain comes back to a state where it finishes, if the row's log sum is `excess` and
// the state is `seen` so many times.
double expected_visits(double row_mass, double excess, double seen) {
  // Endless returns are stood in for by as many as the other rows' springs can resolve.
  constexpr double kEndless = 1e-2 * kStiffness;
  const double leaving = row_mass > 0 ? 0 : -std::expm1(std::min(excess, 0.0));
  return 1 / std::max(leaving, 1 / std::sqrt(1 + kEndless * seen));
}

double spring_of(double visits, double n) { return visits * (visits - 1) / (kTwoPi * n); }

}  // namespace

double loosen_finishes(const Face& face, const Ends& ends, double n, const Vector& row_mass,
                       const Vector& excess, Vector& springs) {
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
    visits[node] = expected_visits(row_mass[row], excess[row], seen);
    springs[row] = spring_of(visits[node], n);
  }
  const auto finishes = ends.finishes.array();
  return (finishes > 0).select(finishes * visits.array().log(), 0).sum() / finishes.sum();
}

// Then some state is as good a start as it is a finish.
bool has_loose_ends(const Face& face, const Vector& excess) {
  const Network& network = face.network;
  Mask starts(network.nodes);
  Mask finishes(network.nodes);
  for (Index row = 0; row < network.rows(); ++row) {
    if (face.is_observed(row) || excess[row] < -1e-6) continue;
    const Index from = network.from[row];
    const Index to = network.to[network.row_start[row]];
    if (finishes[to] != 0 || starts[from] != 0) return true;
    starts[to] = finishes[from] = 1;
  }
  return false;
}

void loosen_unknown_ends(const Face& face, double sequences, double n, const Vector& row_mass,
                         const Vector& excess, Vector& springs) {
  const Network& network = face.network;
  Vector occupancy = Vector::Zero(network.nodes);
  for (Index row = 0; row < network.rows(); ++row) {
    if (face.is_observed(row)) occupancy[network.from[row]] = row_mass[row];
  }
  for (Index row = 0; row < network.rows(); ++row) {
    if (face.is_observed(row)) {
      // A row at rest would otherwise lose its spring with a jump.
      if (row_mass[row] == 0) springs[row] = spring_of(expected_visits(0, excess[row], 1), n);
      continue;
    }
    const Index to = network.to[network.row_start[row]];
    springs[row] = sequences / n * (occupancy[network.from[row]] + occupancy[to]);
  }
}

}  // namespace sanov
