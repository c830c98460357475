// A transition matrix whose rows are independent Dirichlet distributions.
#ifndef SANOV_CORE_DIRICHLET_H
#define SANOV_CORE_DIRICHLET_H

#include <limits>

#include "../kernel/random.h"
#include "../projection/network.h"

namespace sanov {

// By cell. No probability underflows to zero, which would change the chain's graph.
inline Vector draw_dirichlet(const Network& network, const Vector& concentration, Random& random) {
  Vector p(network.cells());
  for (Index cell = 0; cell < p.size(); ++cell) {
    p[cell] = random.log_gamma_variate(concentration[cell]);
  }
  for (Index row = 0; row < network.rows(); ++row) {
    auto cells = network.in_row(p, row);
    cells = (cells.array() - cells.maxCoeff()).exp();
    cells /= cells.sum();
  }
  return p.cwiseMax(std::numeric_limits<double>::min());
}

}  // namespace sanov

#endif
