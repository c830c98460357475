#include "saddlepoint.h"

#include <algorithm>
#include <cmath>

#include "../kernel/orthogonal.h"
#include "cycles.h"

namespace sanov {
namespace {

// Distances this close count as tied, so that rounding does not choose between equal neighbours.
constexpr double kTie = 1e-7;

// An exchange leaves the span of those before only if this share of its length does.
constexpr double kNew = 1e-7;

// Exchanges this nearly parallel trace a smooth curve, whose sums are far finer than any one step.
constexpr double kSmooth = 1e-4;

// A step this many times as long as one before is a jump, as from one bin to the next.
constexpr double kJump = 3;

// Replaces the columns by an orthonormal basis of their span, and returns what each one kept of its
// length. Distances between rows are then the same however the components were scaled or mixed.
Vector orthonormalise(Matrix& columns, double negligible) {
  Vector kept(columns.cols());
  for (Index j = 0; j < columns.cols(); ++j) {
    const double before = columns.col(j).stableNorm();
    remove_overlap(columns.leftCols(j), columns.col(j));
    kept[j] = columns.col(j).stableNorm();
    columns.col(j) *= kept[j] > negligible * before ? 1 / kept[j] : 0;
  }
  return kept;
}

Index first_nearest(const Vector& distances) {
  const double nearest = distances.minCoeff();
  if (nearest == kInfinity) return -1;
  Index row = 0;
  while (distances[row] > nearest * (1 + kTie)) ++row;
  return row;
}

// How the sums change when one observation (for a chain, one cycle) takes the place of the one
// nearest the target.
Matrix exchanges(const Face& face, const Indices& columns) {
  const Matrix cycles = cycle_features(face, 1).values;
  Matrix changes(face.size(), length(columns));
  for (Index j = 0; j < changes.cols(); ++j) changes.col(j) = cycles.col(columns[j]);
  if (face.count_follows) return changes;
  Matrix even = changes;
  orthonormalise(even, kDependent);
  const auto count = cycles.col(0).array();
  const Index nearest = first_nearest(
      (count != 0).select(even.rowwise().squaredNorm().array() / count.square(), kInfinity));
  return changes - cycles.col(0) * (changes.row(nearest) / count[nearest]).eval();
}

// The cell nearest the target may lie where the support is sparse, so exchanges between
// neighbouring cells count too.
Matrix with_neighbours(const Matrix& changes) {
  const Index pairs = changes.rows() - 1;
  Matrix all(changes.rows() + pairs, changes.cols());
  all << changes, changes.bottomRows(pairs) - changes.topRows(pairs);
  return all;
}

// In turn, the exchange that is shortest without its part along those before. On a lattice they
// span one of its cells. `changes` come from with_neighbours().
Matrix smallest_steps(const Matrix& changes, bool is_chain) {
  Matrix even = changes;
  orthonormalise(even, kDependent);
  const Vector lengths = even.rowwise().squaredNorm();
  const double floor = kRounding * kRounding * lengths.maxCoeff();
  Matrix directions = Matrix::Zero(changes.cols(), changes.cols());
  Matrix left = even;
  const Index pairs = changes.rows() / 2;
  double fineness = 1;
  double finest = kInfinity;
  for (Index i = 0; i < changes.cols(); ++i) {
    const Eigen::ArrayXd novelty = left.rowwise().squaredNorm();
    const Vector open =
        (novelty > kNew * kNew * lengths.array() + floor).select(novelty, kInfinity);
    Index row = first_nearest(open);
    if (row < 0) break;
    // A jump is taken whole, and between neighbours. Its part along the finer steps would otherwise
    // depend on where the cells are, however far from the data. Cycles have no neighbours.
    const bool is_jump = !is_chain && novelty[row] > kJump * kJump * finest;
    const Index jump = is_jump ? first_nearest(open.tail(pairs)) : -1;
    if (jump >= 0) row = open.size() - pairs + jump;
    directions.row(i) = jump >= 0 ? even.row(row) : left.row(row);
    finest = std::min(finest, novelty[row]);
    if (novelty[row] < kSmooth * kSmooth * lengths[row]) fineness = kSmooth;
    const Vector unit = left.row(row).normalized();
    left.noalias() -= (left * unit).eval() * unit.transpose();
  }
  return fineness * directions * (even.transpose() * changes);
}

Indices measured_columns(const Face& face) {
  Indices columns;
  for (Index j = 1; j < face.width(); ++j) {
    const Column& column = face.columns[j];
    if (!column.is_event && column.window < 1e50 * column.spread) columns.push_back(j);
  }
  return columns;
}

}  // namespace

Matrix lattice_steps(const Matrix& values) {
  return smallest_steps(with_neighbours(values.rowwise() - values.row(values.rows() / 2)), false);
}

Resolution resolution_of(const Face& face, const Problem& problem) {
  Resolution resolution;
  resolution.columns = measured_columns(face);
  const Index size = length(resolution.columns);
  if (size == 0) return resolution;
  const Index steps = problem.steps.size() > 0 ? problem.steps.rows() : size;
  Matrix root = Matrix::Zero(steps + size, size);
  if (problem.steps.size() == 0) {
    root.topRows(size) = smallest_steps(with_neighbours(exchanges(face, resolution.columns)),
                                        face.network.nodes > 1);
  }
  resolution.root.setZero(root.rows(), face.width());
  for (Index j = 0; j < size; ++j) {
    const Column& column = face.columns[resolution.columns[j]];
    if (problem.steps.size() > 0) root.col(j).head(steps) = problem.steps.col(column.component);
    root(steps + j, j) =
        std::max(problem.n * column.window, kRounding * root.col(j).cwiseAbs().maxCoeff());
    resolution.root.col(resolution.columns[j]) = root.col(j);
  }
  const Vector lengths = orthonormalise(root, 0);
  for (Index j = 0; j < size; ++j) {
    const bool has_cell = lengths[j] > 0 || problem.steps.size() == 0;
    resolution.log_determinant += has_cell ? 2 * std::log(lengths[j]) : 0;
    resolution.is_density |= !has_cell;
  }
  return resolution;
}

std::optional<Resolution> borrow_resolution(const Face& face, const Face& other,
                                            const Resolution& resolution) {
  if (measured_columns(face) != resolution.columns) return {};
  for (const Index j : resolution.columns) {
    const Column& ours = face.columns[j];
    const Column& theirs = other.columns[j];
    if (ours.component != theirs.component ||
        std::abs(ours.window - theirs.window) > 0.01 * ours.window)
      return {};
  }
  Resolution borrowed = resolution;
  borrowed.root.conservativeResizeLike(Matrix::Zero(resolution.root.rows(), face.width()));
  return borrowed;
}

double Saddlepoint::log_term(const Frame& frame, const Matrix& covariance) {
  const Indices& columns = resolution_.columns;
  const Index size = length(columns);
  if (size == 0) return 0;
  if (version_ != frame.version()) {
    version_ = frame.version();
    Matrix root(resolution_.root.rows(), size);
    log_determinant_ = resolution_.log_determinant;
    for (Index j = 0; j < size; ++j) {
      root.col(j) = resolution_.root * frame.mixing().col(columns[j]);
      log_determinant_ += 2 * std::log(frame.mixing()(columns[j], columns[j]));
    }
    cell_ = root.transpose() * root;
    imaginary_.resize(size, size);
  }
  real_ = cell_;
  for (Index j = 0; j < size; ++j) {
    for (Index i = j; i < size; ++i) {
      imaginary_(i, j) = kTwoPi * n_ * covariance(columns[i] - 1, columns[j] - 1);
    }
  }
  // Both parts are positive semi-definite, so elimination needs no pivoting.
  double term = log_determinant_ / 2;
  for (Index j = 0; j < size; ++j) {
    const double modulus =
        std::sqrt(real_(j, j) * real_(j, j) + imaginary_(j, j) * imaginary_(j, j)) + 1e-150;
    term -= std::log(modulus) / 2;
    const double a = real_(j, j) / modulus / modulus;
    const double b = -imaginary_(j, j) / modulus / modulus;
    for (Index k = j + 1; k < size; ++k) {
      const double c = a * real_(k, j) - b * imaginary_(k, j);
      const double d = a * imaginary_(k, j) + b * real_(k, j);
      for (Index i = k; i < size; ++i) {
        real_(i, k) -= c * real_(i, j) - d * imaginary_(i, j);
        imaginary_(i, k) -= c * imaginary_(i, j) + d * real_(i, j);
      }
    }
  }
  return std::min(term, most());
}

}  // namespace sanov
