#include "state_reduction.h"

#include <utility>

namespace sanov {

StateReduction::StateReduction(Matrix transitions)
    : reduced_(std::move(transitions)), leaving_(reduced_.rows()), stationary_(reduced_.rows()) {
  for (Index k = reduced_.rows() - 1; k > 0; --k) {
    leaving_[k] = reduced_.row(k).head(k).sum();
    reduced_.col(k).head(k) /= leaving_[k];
    for (Index j = 0; j < k; ++j) {
      if (reduced_(k, j) != 0) reduced_.col(j).head(k) += reduced_(k, j) * reduced_.col(k).head(k);
    }
  }
  stationary_[0] = 1;
  for (Index k = 1; k < reduced_.rows(); ++k) {
    stationary_[k] = stationary_.head(k).dot(reduced_.col(k).head(k));
    stationary_.head(k + 1) /= 1 + stationary_[k];
  }
}

Matrix StateReduction::relative_values(Matrix rewards) const {
  for (Index j = 0; j < rewards.cols(); ++j) {
    auto x = rewards.col(j);
    x.array() -= stationary_.dot(x);
    for (Index k = x.size() - 1; k > 0; --k) x.head(k) += x[k] * reduced_.col(k).head(k);
    x[0] = 0;
    for (Index k = 1; k < x.size(); ++k) {
      x[k] = (x[k] + reduced_.row(k).head(k).dot(x.head(k))) / leaving_[k];
    }
  }
  return rewards;
}

}  // namespace sanov
