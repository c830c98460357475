#include "state_reduction.h"

#include <limits>
#include <utility>

namespace sanov {
namespace {

// A smaller chance of leaving a state may be made of probabilities that have underflowed.
constexpr double kLeastLeaving = 1e-290;

}  // namespace

StateReduction::StateReduction(Matrix moves, Index kept)
    : moves_(std::move(moves)), kept_(kept), leaving_(moves_.cols()) {
  for (Index last = moves_.cols() - 1; last >= kept; --last) {
    const double leaving = moves_.col(last).head(last).sum();
    leaving_[last] = leaving < kLeastLeaving ? std::numeric_limits<double>::quiet_NaN() : leaving;
    moves_.col(last).head(last) /= leaving_[last];
    for (Index from = 0; from < last; ++from) {
      if (moves_(last, from) == 0) continue;
      moves_.col(from).head(last) += moves_(last, from) * moves_.col(last).head(last);
    }
    moves_.row(last).head(last) /= leaving_[last];
  }
}

Matrix StateReduction::absorption() const {
  const Index size = moves_.cols();
  Matrix ends = Matrix::Identity(kept_, size);
  for (Index i = kept_; i < size; ++i) ends.col(i) = ends.leftCols(i) * moves_.col(i).head(i);
  return ends.rightCols(size - kept_);
}

Vector StateReduction::stationary() const {
  Vector visits = Vector::Ones(moves_.cols());
  for (Index i = 1; i < visits.size(); ++i) {
    visits[i] = moves_.row(i).head(i).dot(visits.head(i));
    visits.head(i + 1) /= visits.head(i + 1).sum();  // A long drift would overflow.
  }
  return visits;
}

Matrix StateReduction::relative_values(Matrix rewards) const {
  const Vector shares = stationary();
  for (Index j = 0; j < rewards.cols(); ++j) {
    auto x = rewards.col(j);
    x.array() -= shares.dot(x);
    for (Index i = x.size() - 1; i > 0; --i) x.head(i) += x[i] * moves_.row(i).head(i).transpose();
    x[0] = 0;
    for (Index i = 1; i < x.size(); ++i) {
      x[i] = x[i] / leaving_[i] + moves_.col(i).head(i).dot(x.head(i));
    }
  }
  return rewards;
}

}  // namespace sanov
