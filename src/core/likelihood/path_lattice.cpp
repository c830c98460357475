#include "path_lattice.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "../projection/cycles.h"
#include "../projection/spacing.h"

namespace sanov {
namespace {

// Doubles hold whole numbers exactly up to here, with room for one more sum.
constexpr double kLargestWhole = 1e15;

struct Scale {
  double least;
  double unit;
  double count;  // Of units from the least value to the greatest.
};

// On every cell that the data can have used, whatever the model's zeros.
std::optional<Scale> find_scale(const Problem& problem, Index component) {
  const Indices cells = which(problem.allowed);
  Vector values(length(cells));
  for (Index i = 0; i < values.size(); ++i) values[i] = problem.h(cells[i], component);
  const double unit = spacing_of(values).step;
  const double count = std::rint((values.maxCoeff() - values.minCoeff()) / unit);
  if (!(count < kFarthestSteps)) return {};
  return Scale{values.minCoeff(), unit, count};
}

// Adds a row of whole numbers to the lattice that the rows of an upper triangular `basis` span, by
// Euclid's algorithm on each column in turn. False if the lattice held it already.
bool extend_basis(Matrix& basis, Eigen::RowVectorXd& row) {
  bool is_new = false;
  for (Index j = 0; j < row.size(); ++j) {
    while (row[j] != 0) {
      if (basis(j, j) != 0) row -= std::rint(row[j] / basis(j, j)) * basis.row(j);
      if (row[j] == 0) break;
      basis.row(j).swap(row);
      is_new = true;
    }
  }
  // Hermite's normal form keeps the entries small.
  for (Index j = 1; is_new && j < row.size(); ++j) {
    for (Index i = 0; i < j && basis(j, j) != 0; ++i) {
      basis.row(i) -= std::rint(basis(i, j) / basis(j, j)) * basis.row(j);
    }
  }
  return is_new;
}

// The cycles that a path can use, which leaves out those that lie on no route between its ends.
CycleFeatures usable_cycles(Face face, const Ends& ends) {
  const Indices kept = which(on_routes(face.network, ends.starts, ends.finishes));
  for (Index i = 0; i < length(kept); ++i) face.features.row(i) = face.features.row(kept[i]);
  face.cells = kept;
  face.network = face.network.subset(kept);
  face.forest = spanning_forest(face.network);
  return cycle_features(face, 1);
}

}  // namespace

std::optional<PathLattice> find_lattice(const Face& face, const Problem& problem) {
  const Index size = face.width() - 1;
  if (size == 0) return {};
  PathLattice lattice{WholeMatrix(size, face.size()), WholeVector(size), WholeVector(size), {}};
  Matrix to_whole = Matrix::Identity(size + 1, size + 1);  // From the face's features.
  Matrix units = Matrix::Zero(size, problem.h.cols());
  for (Index j = 0; j < size; ++j) {
    const Column& column = face.columns[j + 1];
    const std::optional<Scale> spacing = find_scale(problem, column.component);
    if (!spacing || problem.n * spacing->count > kLargestWhole) return {};
    units(j, column.component) = spacing->unit;
    to_whole(j + 1, j + 1) = 1 / spacing->unit;
    to_whole(0, j + 1) = (column.centre - spacing->least) / spacing->unit;
    const auto whole = [&](double feature) { return feature / spacing->unit + to_whole(0, j + 1); };
    for (Index cell = 0; cell < face.size(); ++cell) {
      lattice.values(j, cell) = std::llrint(whole(face.features(cell, j + 1)));
    }
    const double slack =
        std::min(problem.n * (kAgreement * spacing->count + column.rounding / spacing->unit), 0.25);
    lattice.lower[j] =
        std::llrint(std::ceil(problem.n * std::max(whole(column.lower), 0.0) - slack));
    lattice.upper[j] =
        std::llrint(std::floor(problem.n * std::min(whole(column.upper), spacing->count) + slack));
    if (lattice.lower[j] > lattice.upper[j]) return {};
  }

  // Paths with the same ends differ by cycles. The basis's first row takes up their lengths.
  const CycleFeatures cycles = usable_cycles(face, problem.ends);
  Matrix basis = Matrix::Zero(size + 1, size + 1);
  Eigen::RowVectorXd row(size + 1);
  for (Index cell = 0; cell < cycles.values.rows(); ++cell) {
    row = cycles.values.row(cell).lazyProduct(to_whole).array().round();
    if (extend_basis(basis, row) && basis.cwiseAbs().maxCoeff() > kLargestWhole) return {};
  }
  // A sum that no path can vary fills its cell, of whatever size.
  lattice.basis = basis.bottomRightCorner(size, size);
  lattice.basis.diagonal() =
      lattice.basis.diagonal().unaryExpr([](double x) { return x == 0 ? 1 : x; });
  lattice.basis *= units;
  row = (problem.n * (cycles.offset + Vector::Unit(size + 1, 0)).transpose() * to_whole)
            .array()
            .round();
  lattice.holds_target = !extend_basis(basis, row);
  return lattice;
}

}  // namespace sanov
