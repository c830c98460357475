#include "slacks.h"

#include <algorithm>
#include <cmath>

namespace sanov {

Slacks::Slacks(const Frame& frame)
    : frame_(frame),
      first_(frame.face().equalities()),
      unit_(frame.mixing().diagonal().tail(frame.width() - first_)) {
  std::vector<double> signs;
  std::vector<double> limits;
  for (Index j = 0; j < unit_.size(); ++j) {
    for (const double sign : {1.0, -1.0}) {
      const double limit = (sign > 0 ? frame.lower() : frame.upper())[first_ + j];
      if (!std::isfinite(limit)) continue;
      column_.push_back(j);
      signs.push_back(sign);
      limits.push_back(limit);
    }
  }
  sign_ = VectorView(signs.data(), length(signs));
  limit_ = VectorView(limits.data(), length(limits));
}

Vector Slacks::by_column(const Array& by_bound) const {
  Vector sums = Vector::Zero(unit_.size());
  for (Index i = 0; i < size(); ++i) sums[column_[i]] += by_bound[i];
  return sums;
}

// The face's equalities are centred, so only the count and the bounded columns have a mean.
// Products are lazy because Eigen's others bind a null reference when there are no bounds.
Vector Slacks::in_frame(const Vector& means) const {
  return Vector::Unit(frame_.width(), 0) + rows_.transpose().lazyProduct(means);
}

void Slacks::update(const Array& amount, const Array& price) {
  amount_ = amount;
  price_ = price;
  rows_ = unit_.cwiseInverse().asDiagonal() * frame_.mixing().bottomRows(unit_.size());
  stiffness_ = by_column(price / amount);
  mean_ = by_column(price / amount * (limit_ + sign_ * amount)).cwiseQuotient(stiffness_);
}

Vector Slacks::give() const {
  Vector result = Vector::Zero(frame_.width());
  result.tail(unit_.size()) = stiffness_.cwiseSqrt().cwiseProduct(unit_).cwiseInverse();
  return result;
}

Vector Slacks::multipliers() const { return by_column(sign_ * price_).cwiseProduct(unit_); }

Matrix Slacks::curvature() const {
  return rows_.transpose().lazyProduct(stiffness_.cwiseInverse().asDiagonal() * rows_);
}

double Slacks::disagreement() const {
  double largest = 0;
  for (Index i = 0; i < size(); ++i) {
    const double own = limit_[i] + sign_[i] * amount_[i];
    largest = std::max(largest, std::abs(own - mean_[column_[i]]) / (1 + std::abs(own)));
  }
  return largest;
}

Vector Slacks::moved(const Vector& step, const Array& products) const {
  const Vector force =
      by_column((sign_ * products + price_ * limit_) / amount_) - rows_.lazyProduct(step);
  return force.cwiseQuotient(stiffness_);
}

Vector Slacks::means_after(const Vector& step, const Array& products) const {
  return in_frame(moved(step, products));
}

Array Slacks::change_after(const Vector& step, const Array& products) const {
  const Vector means = moved(step, products);
  Array change(size());
  for (Index i = 0; i < size(); ++i) {
    change[i] = sign_[i] * (means[column_[i]] - limit_[i]) - amount_[i];
  }
  return change;
}

}  // namespace sanov
