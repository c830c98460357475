#include "family_sums.h"

#include <utility>

#include "family.h"

namespace sanov {

FamilySums::FamilySums(std::string family, Matrix anchors)
    : family_(std::move(family)), anchors_(std::move(anchors)), sums_(anchors_.cols()) {
  sums_.setZero();
}

void FamilySums::add(const Eigen::ArrayXd& x) {
  const LogDensity density = family_on(family_, x);
  log_density_.resize(x.size());
  for (Index anchor = 0; anchor < anchors_.cols(); ++anchor) {
    density(anchors_.col(anchor).data(), {log_density_.data(), x.size()});
    sums_[anchor] += log_density_.sum();
  }
  count_ += x.size();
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
