#include "nearest.h"

#include <algorithm>
#include <cmath>

#include "../kernel/orthogonal.h"
#include "../projection/projector.h"

namespace sanov {
namespace {

// Distances from the hull, in the spread of the statistic over the nodes.
constexpr double kOnHull = 1e-9;
constexpr double kRoundedOff = 1e-7;
constexpr double kNearHull = 1e-5;

// Components are made uncorrelated, but one with less of its own than this is not blown up.
constexpr double kLeastNovelty = 1e-5;

constexpr int kMostSearches = 60;
constexpr int kMostStalls = 3;

// Least squares on some columns, by Gram-Schmidt. A dependent column gets no coefficient.
Vector fit_columns(const Matrix& system, const Indices& columns, Vector& residual) {
  const Index size = length(columns);
  Matrix basis(system.rows(), size);
  Matrix upper = Matrix::Identity(size, size);
  for (Index j = 0; j < size; ++j) {
    basis.col(j) = system.col(columns[j]);
    upper.col(j).head(j) = remove_overlap(basis.leftCols(j), basis.col(j));
    const double left = basis.col(j).norm();
    basis.col(j) *= left > 1e-13 ? 1 / left : 0;
    if (left > 1e-13) upper(j, j) = left;
  }
  residual = Vector::Unit(system.rows(), system.rows() - 1);
  Vector x = remove_overlap(basis, residual);
  for (Index j = size - 1; j >= 0; --j) {
    x[j] /= upper(j, j);
    x.head(j) -= x[j] * upper.col(j).head(j);
  }
  return x;
}

// Lawson and Hanson's least squares with no coefficient below zero, for the target (0, ..., 0, 1).
Vector non_negative_fit(const Matrix& system, Vector& residual) {
  Vector x = Vector::Zero(system.cols());
  Indices free;
  residual = Vector::Unit(system.rows(), system.rows() - 1);
  for (Index iteration = 0; iteration < 30 * system.rows() && residual.norm() > 1e-13;
       ++iteration) {
    Index best = -1;
    double most = 1e-9 * residual.norm();
    for (Index i = 0; i < system.cols(); ++i) {
      const double gain = x[i] > 0 ? 0 : system.col(i).dot(residual);
      if (gain > most) best = i;
      most = std::max(most, gain);
    }
    if (best < 0) break;
    free.push_back(best);
    for (bool is_blocked = true; is_blocked && !free.empty();) {
      const Vector fitted = fit_columns(system, free, residual);
      double share = 1;
      Index blocking = -1;
      for (Index j = 0; j < fitted.size(); ++j) {
        const double room = x[free[j]] / (x[free[j]] - fitted[j] + 1e-300);
        if (fitted[j] <= 0 && room <= share) blocking = j;
        if (blocking == j) share = room;
      }
      for (Index j = 0; j < fitted.size(); ++j) x[free[j]] += share * (fitted[j] - x[free[j]]);
      is_blocked = blocking >= 0;
      if (!is_blocked) break;
      x[free[blocking]] = 0;
      free.erase(free.begin() + blocking);
    }
  }
  return x;
}

struct Nearest {
  Vector type;
  double distance;
};

// By how much each cell misses each bound, in a column with slack for those that may be passed.
Nearest nearest_type(const Problem& problem, const Mask& possible) {
  const Indices cells = which(possible);
  const Index size = length(cells);
  Nearest nearest{Vector::Zero(problem.h.rows()), 1};
  if (size == 0) return nearest;
  Matrix misses(size, 2 * problem.h.cols());
  std::vector<double> slacks;
  for (const bool exact : {true, false}) {
    for (Index j = 0; j < problem.h.cols(); ++j) {
      if ((problem.lower[j] == problem.upper[j]) != exact) continue;
      for (const double sign : {-1, 1}) {
        const double bound = sign < 0 ? problem.lower[j] : problem.upper[j];
        if (std::isinf(bound) || (exact && sign > 0)) continue;
        for (Index i = 0; i < size; ++i) misses(i, length(slacks)) = problem.h(cells[i], j) - bound;
        slacks.push_back(exact ? 0 : sign);
      }
    }
  }
  const Index bounds = length(slacks);
  const Index equalities = std::count(slacks.begin(), slacks.end(), 0);
  misses.conservativeResize(size, bounds);
  const Vector scales = row_scales(misses);
  Matrix system = Matrix::Zero(bounds + 1, size + bounds);
  for (Index j = 0; j < bounds; ++j) {
    auto column = misses.col(j);
    column.array() *= scales.array();
    column /= std::max(column.cwiseAbs().maxCoeff(), 1e-300);
    const double before = column.norm();
    if (j < equalities) remove_overlap(misses.leftCols(j), column);
    column /= std::hypot(column.norm(), kLeastNovelty * before + 1e-300);
    system.row(j).head(size) = std::sqrt(size) * column.transpose();
    system(j, size + j) = slacks[j];
  }
  system.row(bounds).head(size) = scales.transpose();
  Vector residual;
  const Vector x = non_negative_fit(system, residual);
  for (Index i = 0; i < size; ++i) nearest.type[cells[i]] = x[i] * scales[i];
  nearest.distance = residual.norm();
  if (nearest.type.sum() > 0) nearest.type /= nearest.type.sum();
  return nearest;
}

// More cells than a few observations could fill, each between two nodes.
bool is_spread(const Face& face, const NodeSums& sums) {
  return face.status == Status::kOptimal ||
         (face.status == Status::kBoundary &&
          (!sums.is_dense() || face.size() > 2 * length(sums.lower)));
}

NodeSums moved_to(NodeSums sums, const Problem& problem, const Vector& type) {
  for (Index j = 0; j < problem.h.cols(); ++j) {
    const double mean = problem.h.col(j).dot(type);
    const bool is_exact = sums.lower[j] == sums.upper[j];
    sums.lower[j] = is_exact ? mean : std::min(sums.lower[j], mean);
    sums.upper[j] = is_exact ? mean : std::max(sums.upper[j], mean);
  }
  return sums;
}

}  // namespace

Reach reach_sums(NodeSums& sums, Nodes& nodes, const double* theta, Monitor& monitor) {
  double least = kInfinity;
  for (int round = 0, stalls = 0; nodes.size() > 0; ++round) {
    const NodeProblem posed(sums, nodes);
    Vector log_p = Vector::Zero(posed.problem().observed_cells());
    if (theta != nullptr) nodes.log_masses(theta, log_p.data());
    const Mask possible = possible_cells(posed.problem(), log_p);
    if (is_spread(find_face(posed.problem(), possible, monitor), sums))
      return {Reach::Kind::kInside};
    if (sums.space == Space::kPoints) break;
    const Nearest nearest = nearest_type(posed.problem(), possible);
    if (nearest.distance < kRoundedOff) {
      const NodeSums moved = moved_to(sums, posed.problem(), nearest.type);
      if (is_spread(find_face(NodeProblem(moved, nodes).problem(), possible, monitor), sums)) {
        sums = moved;
        return {Reach::Kind::kInside};
      }
    }
    stalls = nearest.distance < 0.9 * least ? 0 : stalls + 1;
    least = std::min(least, nearest.distance);
    std::vector<std::size_t> used;
    for (Index i = 0; i < nearest.type.size(); ++i) {
      if (nearest.type[i] > 0) used.push_back(i);
    }
    // With no gain nearby, the sample may lie beyond the nodes.
    if (stalls > 0 && least > kNearHull) used.insert(used.end(), {0, nodes.size() - 1});
    const bool is_over =
        nearest.distance < kOnHull || stalls > kMostStalls || round == kMostSearches;
    if (is_over || !nodes.refine_around(used)) {
      if (nearest.distance < kNearHull && sums.is_dense())
        return {Reach::Kind::kAtoms, nearest.type};
      break;
    }
  }
  return {Reach::Kind::kOutside};
}

}  // namespace sanov
