#include "ties.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <cmath>
#include <map>

#include "../kernel/orthogonal.h"
#include "state_reduction.h"

namespace sanov {
namespace {

// The solver cannot be trusted with flows that add up to less than this.
constexpr double kFaintFlow = 1e-5;

// Multipliers, and differences between classes' means, count from this share of a column's size.
constexpr double kDistinct = 1e-7;

// State reduction is dense.
constexpr Index kMostReducedStates = 2000;

// Some states of a face, with the cells among them.
struct StateClass {
  Indices states;
  Indices cells;
  Indices from;  // Positions in `states`, by cell.
  Indices to;

  // Of the chain that has these weights on the cells, once each row is scaled to sum to one.
  StateReduction reduce(const Vector& weights) const {
    Matrix moves = Matrix::Zero(length(states), length(states));
    for (Index i = 0; i < length(cells); ++i) moves(to[i], from[i]) = weights[i];
    return {moves.array().rowwise() / moves.colwise().sum().array(), 1};
  }
};

std::map<Index, StateClass> classes_of(const Network& network, const Indices& label) {
  std::map<Index, StateClass> classes;
  Indices position(network.nodes);
  for (Index node = 0; node < network.nodes; ++node) {
    position[node] = length(classes[label[node]].states);
    classes[label[node]].states.push_back(node);
  }
  network.for_each_cell([&](Index cell, Index, Index from, Index to) {
    if (label[from] != label[to]) return;
    StateClass& own = classes[label[from]];
    own.cells.push_back(cell);
    own.from.push_back(position[from]);
    own.to.push_back(position[to]);
  });
  return classes;
}

Matrix rows_at(const Eigen::Ref<const Matrix>& values, const Indices& rows) {
  Matrix taken(length(rows), values.cols());
  for (Index i = 0; i < length(rows); ++i) taken.row(i) = values.row(rows[i]);
  return taken;
}

// The classes in which mass circulates and from which next to none flows.
std::vector<StateClass> closed_classes(const Network& network, const Vector& mass) {
  Indices heavy;
  for (Index cell = 0; cell < network.cells(); ++cell) {
    if (mass[cell] * static_cast<double>(network.cells()) > kFaintFlow) heavy.push_back(cell);
  }
  const Indices label = strong_classes(network.subset(heavy));
  Vector outflow = Vector::Zero(network.nodes);
  network.for_each_cell([&](Index cell, Index, Index from, Index to) {
    if (label[from] != label[to]) outflow[label[from]] += mass[cell];
  });
  std::vector<StateClass> closed;
  for (const auto& [name, own] : classes_of(network, label)) {
    if (outflow[name] <= kFaintFlow && rows_at(mass, own.cells).sum() > kFaintFlow)
      closed.push_back(own);
  }
  return closed;
}

// The columns whose means are held: the equalities and the bounds that push. Each is scaled, and
// centred on the mean at which it is held.
struct Held {
  Matrix features;
  Vector multipliers;
};

Held held_columns(const Solver& solver) {
  const Face& face = solver.frame().face();
  const Vector all = solver.face_multipliers();
  Held held{Matrix(face.size(), face.width()), Vector(face.width())};
  Index count = 0;
  for (Index j = 1; j < face.width(); ++j) {
    const Column& column = face.columns[j];
    if (!column.is_equality() && std::abs(all[j]) * column.spread < kDistinct) continue;
    const double mean = all[j] > 0 ? column.lower : column.upper;
    held.features.col(count) =
        (face.features.col(j).head(face.size()).array() - mean) / column.spread;
    held.multipliers[count++] = all[j] * column.spread;
  }
  return {held.features.leftCols(count), held.multipliers.head(count)};
}

// Mass can move between the classes unless their stationary means are affinely independent.
bool are_shares_held(const std::vector<StateClass>& classes, const Vector& mass, const Held& held) {
  if (length(classes) > held.features.cols() + 1) return false;
  Matrix means = Matrix::Ones(held.features.cols() + 1, length(classes));
  for (Index c = 0; c < length(classes); ++c) {
    const StateClass& own = classes[c];
    Vector flow = rows_at(mass, own.cells);
    // Flow from a start to a finish is not stationary.
    if (length(own.states) <= kMostReducedStates) {
      Vector visits = Vector::Zero(length(own.states));
      for (Index i = 0; i < flow.size(); ++i) visits[own.from[i]] += flow[i];
      flow.array() *=
          rows_at(own.reduce(flow).stationary().cwiseQuotient(visits), own.from).array();
    }
    means.col(c).tail(held.features.cols()) =
        rows_at(held.features, own.cells).transpose() * flow / flow.sum();
    remove_overlap(means.leftCols(c), means.col(c));
    if (!(means.col(c).norm() > kDistinct)) return false;
    means.col(c).normalize();
  }
  return true;
}

// Newton's method on (19) within one irreducible class, with each step judged by what it does to
// the transitions rather than to the divergence. Sets `mass` if it converges.
bool polish(const StateClass& own, const Vector& log_p, const Held& held, Vector potentials,
            Vector& mass, Monitor& monitor) {
  constexpr int kMostSteps = 60;
  constexpr double kSettled = 1e-6;
  const Index states = length(own.states);
  const Index size = held.features.cols();
  const Matrix features = rows_at(held.features, own.cells);
  const Eigen::ArrayXd p = rows_at(log_p, own.cells).array().exp();
  const auto by_state = [&](const Matrix& by_cell) {
    Matrix sums = Matrix::Zero(states, by_cell.cols());
    for (Index i = 0; i < by_cell.rows(); ++i) sums.row(own.from[i]) += by_cell.row(i);
    return sums;
  };
  const auto across = [&](const Matrix& values) -> Matrix {
    return rows_at(values, own.to) - rows_at(values, own.from);
  };
  Eigen::ArrayXd lost = 1 - by_state(p.matrix()).array();  // To cells outside the class.
  lost = (lost.abs() > kRounding).select(lost, 0);
  Vector multipliers = held.multipliers;
  for (int iteration = 0; iteration < kMostSteps; ++iteration) {
    monitor.checkpoint();
    const Eigen::ArrayXd tilt = features * multipliers + across(potentials);
    const Eigen::ArrayXd gain = p * tilt.unaryExpr([](double x) { return std::expm1(x); });
    const Eigen::ArrayXd weights = p * tilt.exp();
    const Eigen::ArrayXd transitions =
        weights / rows_at(by_state(weights.matrix()), own.from).array();
    const StateReduction chain = own.reduce(transitions);
    const Vector flow = transitions * rows_at(chain.stationary(), own.from).array();
    Matrix rewards(states, size + 1);
    rewards.leftCols(size) = by_state(transitions.matrix().asDiagonal() * features);
    rewards.col(size) = (by_state(gain.matrix()).array() - lost).log1p();
    const Matrix values = chain.relative_values(rewards);
    const Vector mean = features.transpose() * flow;
    const Matrix scores = (features + across(values.leftCols(size))).rowwise() - mean.transpose();
    const Matrix weighted = scores.transpose() * flow.asDiagonal();
    const Vector step =
        -Eigen::LLT<Matrix>(weighted * scores).solve(mean + weighted * across(values.col(size)));
    const Vector shift = values.col(size) + values.leftCols(size) * step;
    const double change = (features * step + across(shift)).cwiseAbs().maxCoeff();
    if (!shift.allFinite()) return false;
    if (change < kSettled) {
      mass.setZero();
      for (Index i = 0; i < flow.size(); ++i) mass[own.cells[i]] = flow[i];
      return true;
    }
    multipliers += step / std::max(change, 1.0);
    potentials += shift / std::max(change, 1.0);
  }
  return false;
}

// New shares can break a bound that did not push before.
bool is_feasible(const Face& face, const Vector& mass) {
  for (Index j = 1; j < face.width(); ++j) {
    const Column& column = face.columns[j];
    const double mean = face.features.col(j).head(face.size()).dot(mass);
    if (std::max(column.lower - mean, mean - column.upper) > kAgreement * column.spread)
      return false;
  }
  return true;
}

}  // namespace

bool resolve_ties(const Solver& solver, const Vector& log_p, Vector& mass, Monitor& monitor) {
  const Face& face = solver.frame().face();
  const std::vector<StateClass> closed = closed_classes(face.network, mass);
  if (closed.size() < 2) return true;
  const Held held = held_columns(solver);
  if (are_shares_held(closed, mass, held)) return true;

  const Indices label = strong_classes(face.network);
  const Index name = label[closed[0].states[0]];
  const StateClass whole = classes_of(face.network, label)[name];
  const bool are_joined = std::all_of(closed.begin(), closed.end(), [&](const StateClass& own) {
    return label[own.states[0]] == name;
  });
  Vector polished = mass;
  const bool is_resolved =
      are_joined && face.supply.isZero(0) && length(whole.states) <= kMostReducedStates &&
      polish(whole, log_p, held, -rows_at(solver.potentials(), whole.states), polished, monitor) &&
      is_feasible(face, polished);
  if (is_resolved) mass = polished;
  return is_resolved;
}

}  // namespace sanov
