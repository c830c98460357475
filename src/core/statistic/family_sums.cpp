#include "family_sums.h"

#include <utility>

namespace sanov {

FamilySums::FamilySums(FamilyPointer family, Matrix anchors)
    : family_(std::move(family)), anchors_(std::move(anchors)), sums_(anchors_.cols()) {
  sums_.setZero();
}

void FamilySums::add(const Eigen::ArrayXd& x) {
  if (x.size() == 0) return;
  count_ += x.size();
  block_.assign(x.data(), x.data() + x.size());
  const KernelSum kernel_sum = family_->kernel_sum(block_);
  for (Index anchor = 0; anchor < anchors_.cols(); ++anchor) {
    sums_[anchor] += kernel_sum(anchors_.col(anchor).data());
  }
}

Vector FamilySums::means(const MatrixView& coefficients) const {
  Vector means(coefficients.cols());
  for (Index j = 0; j < means.size(); ++j) {
    const long double sum = coefficients.col(j).cast<long double>().dot(sums_);
    means[j] = static_cast<double>(sum / static_cast<long double>(count_));
  }
  return means;
}

}  // namespace sanov
