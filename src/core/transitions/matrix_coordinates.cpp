#include "matrix_coordinates.h"

#include <algorithm>
#include <cmath>

#include "dirichlet.h"

namespace sanov {

MatrixCoordinates::MatrixCoordinates(const Network& network, const Vector& concentration)
    : network_(network),
      concentration_(concentration),
      powers_(network.rows()),
      walls_{Matrix::Zero(network.cells(), network.cells() - network.rows()),
             Vector::Zero(network.cells())} {
  for (Index row = 0; row < network.rows(); ++row) {
    powers_[row] = 1 / std::min(network.in_row(concentration, row).minCoeff(), 1.0);
    const Index last = network.row_start[row + 1] - 1;
    walls_.offsets[last] = 1;
    for (Index cell = network.row_start[row]; cell < last; ++cell) {
      walls_.normals(cell, cell - row) = 1;
      walls_.normals(last, cell - row) = -1;
    }
  }
}

Vector MatrixCoordinates::simplex(const Vector& x) const {
  return walls_.normals * x + walls_.offsets;
}

Vector MatrixCoordinates::without_last(const Vector& by_cell) const {
  return walls_.normals.cwiseMax(0).transpose() * by_cell;
}

Vector MatrixCoordinates::spread() const {
  Vector by_cell = concentration_.array() + 1;
  for (Index row = 0; row < network_.rows(); ++row) {
    auto cells = network_.in_row(by_cell, row);
    cells = cells.cwiseSqrt() / cells.sum();
  }
  return without_last(by_cell);
}

Vector MatrixCoordinates::start(Random& random) const {
  Vector u = draw_dirichlet(network_, concentration_.array() + 1, random);
  for (Index row = 0; row < network_.rows(); ++row) {
    auto cells = network_.in_row(u, row);
    cells = cells.array().pow(1 / powers_[row]);
    cells /= cells.sum();
  }
  return without_last(u);
}

Vector MatrixCoordinates::probabilities(const Vector& x) const {
  Vector p = simplex(x);
  for (Index row = 0; row < network_.rows(); ++row) {
    if (powers_[row] == 1) continue;
    auto cells = network_.in_row(p, row);
    cells = (cells / cells.maxCoeff()).array().pow(powers_[row]);
    cells /= cells.sum();
  }
  return p;
}

// In log ratios, a Dirichlet density is the product of p^concentration. Those of u are a multiple
// of those of p, and their Jacobian is the product of 1 / u.
double MatrixCoordinates::log_prior(const Vector& x, const Vector& p) const {
  const Vector u = simplex(x);
  if (!(u.minCoeff() > 0 && p.minCoeff() > 0)) return -kInfinity;
  return (concentration_.array() * p.array().log() - u.array().log()).sum();
}

Vector MatrixCoordinates::gradient(const Vector& x, const Vector& p, const Vector& score) const {
  Vector by_log_u = score + concentration_;
  for (Index row = 0; row < network_.rows(); ++row) {
    auto cells = network_.in_row(by_log_u, row);
    cells = powers_[row] * (cells - cells.sum() * network_.in_row(p, row));
  }
  const Vector by_u = (by_log_u.array() - 1) / simplex(x).array();
  return walls_.normals.transpose() * by_u;
}

}  // namespace sanov
