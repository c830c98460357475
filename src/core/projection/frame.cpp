#include "frame.h"

#include <Eigen/Cholesky>

#include <cmath>

#include "../kernel/orthogonal.h"

namespace sanov {

Frame::Frame(const Face& face)
    : face_(face),
      mixing_(Matrix::Identity(face.width(), face.width())),
      lower_(face.width()),
      upper_(face.width()),
      reach_(face.width()) {
  for (Index j = 1; j < width(); ++j) {
    // Only sizes whose powers could overflow are worth a copy.
    const double spread = face.columns[j].spread;
    if (spread < 1e-20 || spread > 1e20) mixing_(j, j) = 1 / spread;
  }
  apply_mixing(!mixing_.isIdentity(0));
}

// Always from the face's own features, so that no earlier frame's rounding is kept.
void Frame::apply_mixing(bool copy) {
  if (copy) mixed_.resize(face_.features.rows(), width() + 1);
  for (Index j = 0; j < width(); ++j) {
    if (copy) mixed_.col(j) = mixing_(j, j) * face_.features.col(j);
    reach_[j] = mixing_(j, j) * face_.columns[j].spread;
    for (Index i = 1; i < j; ++i) {
      reach_[j] += std::abs(mixing_(i, j)) * face_.columns[i].spread;
      if (mixing_(i, j) != 0) mixed_.col(j) += mixing_(i, j) * face_.features.col(i);
    }
    lower_[j] = mixing_(j, j) * face_.columns[j].lower;
    upper_[j] = mixing_(j, j) * face_.columns[j].upper;
  }
}

Vector Frame::from_unmixed(const Vector& multipliers) const {
  return mixing_.triangularView<Eigen::Upper>().solve(multipliers);
}

Columns Frame::columns_with(const Vector& extra) {
  if (mixed_.size() == 0) apply_mixing(true);
  mixed_.col(width()) = extra;
  return {mixed_.data(), mixed_.rows(), width() + 1};
}

bool Frame::is_poor(const Matrix& moments, Index mixed) const {
  --mixed;  // Column 0 takes no part.
  if (mixed == 0 || width() < 3) return false;
  const Eigen::LLT<Matrix> factor(moments.block(1, 1, mixed, mixed));
  if (factor.info() != Eigen::Success) return true;
  const Matrix explained = factor.matrixL().solve(moments.block(1, 1, mixed, width() - 1));
  Vector left_over =
      moments.diagonal().segment(1, width() - 1) - explained.colwise().squaredNorm().transpose();
  left_over.head(mixed) = factor.matrixLLT().diagonal().cwiseAbs2();
  return (left_over.array() < kPoorFrame * moments.diagonal().segment(1, width() - 1).array())
      .any();
}

void Frame::whiten(const Vector& weights, Eigen::Ref<Vector> multipliers, const Vector& give) {
  const Vector unmixed = mixing_ * multipliers;
  const Index mixed = give.size() > 0 ? width() : face_.equalities();
  const Vector root = (weights.head(face_.size()) / weights.head(face_.size()).sum()).cwiseSqrt();
  Matrix columns(face_.size() + give.size(), width());
  columns.bottomRows(give.size()).setZero();
  mixing_.setIdentity();
  for (Index j = 1; j < width(); ++j) {
    const double spread = face_.columns[j].spread;
    columns.col(j).head(face_.size()) =
        root.cwiseProduct(face_.features.col(j).head(face_.size())) / spread;
    if (give.size() > 0) columns(face_.size() + j, j) = give[j] / spread;
    mixing_(j, j) = 1 / spread;
    const double before = columns.col(j).norm();
    const Vector overlap =
        remove_overlap(columns.middleCols(1, std::min(j, mixed) - 1), columns.col(j));
    for (Index i = 0; i < overlap.size(); ++i) mixing_.col(j) -= overlap[i] * mixing_.col(i + 1);
    // The floor stops a column that these weights cannot see from being blown up.
    const double norm = std::hypot(columns.col(j).norm(), kDependent * before + 1e-60);
    columns.col(j) /= norm;
    mixing_.col(j) /= norm;
  }
  apply_mixing(true);
  multipliers = from_unmixed(unmixed);
  ++version_;
}

double Frame::support(const Eigen::Ref<const Vector>& multipliers) const {
  double sum = 0;
  for (Index j = 1; j < width(); ++j) {
    if (multipliers[j] != 0) sum += multipliers[j] * (multipliers[j] > 0 ? lower_[j] : upper_[j]);
  }
  return sum;
}

}  // namespace sanov
