#include "flow_system.h"

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

// A type that rests on cells where a column is zero still has to be measured against something.
constexpr double kSmallestSize = 1e-30;

}  // namespace

FlowSystem::FlowSystem(const Frame& frame)
    : frame_(frame),
      network_(frame.face().network),
      nodes_(make_node_block(frame.face())),
      cell_weights_(Vector::Zero(padded(network_.cells()))),
      row_means_(network_.rows(), frame.width()),
      moments_(frame.width(), frame.width()),
      border_(network_.nodes, frame.width()) {}

void FlowSystem::add_tilt(const Vector& point, Vector& by_cell) const {
  const Index cells = network_.cells();
  by_cell.head(cells).noalias() += frame_.features().topRows(cells) * point.head(frame_.width());
  nodes_->add_differences(point.data() + frame_.width(), by_cell.data());
}

Vector FlowSystem::total(const Vector& weights) const {
  const Index cells = network_.cells();
  Vector result = Vector::Zero(dimension());
  result.head(frame_.width()) = frame_.features().topRows(cells).transpose() * weights.head(cells);
  nodes_->add_balances(weights.data(), result.data() + frame_.width());
  return result;
}

double FlowSystem::support(const Vector& point) const {
  return point[0] + frame_.support(point.head(frame_.width())) +
         frame_.face().supply.dot(point.tail(network_.nodes));
}

double FlowSystem::shortfall(const Vector& total, const Vector& sizes, const Vector& lower,
                             const Vector& upper) const {
  double missed = (total.tail(network_.nodes) - frame_.face().supply).lpNorm<1>();
  for (Index j = 0; j < frame_.width(); ++j) {
    const double gap = std::max(lower[j] - total[j], total[j] - upper[j]);
    missed = std::max(missed, gap / (sizes[j] + kSmallestSize * frame_.reach()[j]));
  }
  return missed;
}

Vector FlowSystem::normalise_rows(Vector& by_cell) const {
  Vector log_totals(network_.rows());
  for (Index row = 0; row < network_.rows(); ++row) {
    auto cells = network_.in_row(by_cell, row);
    const double largest = cells.maxCoeff();
    const double total = kernel().exp(cells.data(), cells.size(), largest);
    cells *= 1 / total;
    log_totals[row] = largest + std::log(total);
  }
  return log_totals;
}

bool FlowSystem::factor(const Vector& weights, const Vector& scale, const Vector& coupling) {
  const Index width = frame_.width();
  const Index cells = network_.cells();
  for (Index row = 0; row < network_.rows(); ++row) {
    const Index start = network_.row_start[row];
    const auto in_row = weights.segment(start, network_.row_size(row));
    cell_weights_.segment(start, in_row.size()) = scale[row] * in_row;
    for (Index j = 0; j < width; ++j) {
      row_means_(row, j) = frame_.features().col(j).segment(start, in_row.size()).dot(in_row);
    }
  }
  if (!nodes_->factor(weights, scale, coupling)) return false;

  const Matrix coupled = coupling.asDiagonal() * row_means_;
  kernel().gram(frame_.columns(), cell_weights_.data(), moments_.data());
  border_ = nodes_->row_balances(coupled);
  Vector weighted(cells);
  for (Index j = 0; j < width; ++j) {
    weighted = cell_weights_.head(cells).cwiseProduct(frame_.features().col(j).head(cells));
    nodes_->add_balances(weighted.data(), border_.col(j).data());
  }
  nodes_->solve_lower(border_);
  curvature_ = moments_ + row_means_.transpose().lazyProduct(coupled) -
               border_.transpose().lazyProduct(border_);
  return curvature_.allFinite();
}

Vector FlowSystem::eliminate(const Vector& right) {
  half_solved_ = right.tail(network_.nodes);
  nodes_->solve_lower(half_solved_);
  return right.head(frame_.width()) - border_.transpose() * half_solved_.col(0);
}

Vector FlowSystem::substitute(const Vector& multipliers) const {
  Vector result(dimension());
  result << multipliers, nodes_->solve_upper(half_solved_.col(0) - border_ * multipliers);
  return result;
}

Vector FlowSystem::response(const Vector& multipliers) const {
  Vector result(dimension());
  result << multipliers, nodes_->solve_upper(-border_ * multipliers);
  return result;
}

Vector FlowSystem::row_total(const Vector& by_row) const {
  Vector result(dimension());
  result << row_means_.transpose() * by_row, nodes_->row_balances(by_row);
  return result;
}

}  // namespace sanov
