#include "family_sums.h"

#include <cmath>
#include <utility>

#include "family.h"
#include "kernel.h"

namespace sanov {
namespace {

// Well within these, neither the logs below nor Weibull's powers can overflow.
constexpr double kSmallest = 1e-300;
constexpr double kLargestExponent = 700;

// log(x) = +-log(1 + |x - 1| / min(x, 1)), which the kernel takes a vector at a time.
Eigen::ArrayXd logs(const Eigen::ArrayXd& x) {
  Eigen::ArrayXd result = (x - 1).abs() / x.min(1.0);
  kernel().log1p(result.data(), result.size(), 1);
  return result.binaryExpr(x, [](double size, double at) { return std::copysign(size, at - 1); });
}

}  // namespace

FamilySums::FamilySums(std::string family, Matrix anchors)
    : family_(std::move(family)), anchors_(std::move(anchors)), sums_(anchors_.cols()) {
  sums_.setZero();
}

void FamilySums::add(const Eigen::ArrayXd& x) {
  count_ += x.size();
  log_density_.resize(x.size());
  if (x.size() == 0 || (family_ == "weibull" && add_weibull(x))) return;
  const LogDensity density = family_on(family_, x);
  for (Index anchor = 0; anchor < anchors_.cols(); ++anchor) {
    density(anchors_.col(anchor).data(), {log_density_.data(), x.size()});
    sums_[anchor] += log_density_.sum();
  }
}

bool FamilySums::add_weibull(const Eigen::ArrayXd& x) {
  if (x.minCoeff() < kSmallest) return false;
  const Eigen::ArrayXd log_x = logs(x);
  const auto shapes = anchors_.row(0).array();
  const Eigen::Array<double, 1, Eigen::Dynamic> log_scales = anchors_.row(1).array().log();
  if ((shapes * (log_x.maxCoeff() - log_scales)).maxCoeff() > kLargestExponent) return false;
  const double sum_of_logs = log_x.sum();
  for (Index anchor = 0; anchor < anchors_.cols(); ++anchor) {
    log_density_ = shapes[anchor] * (log_x - log_scales[anchor]);
    sums_[anchor] += (shapes[anchor] - 1) * sum_of_logs;
    sums_[anchor] -= kernel().exp(log_density_.data(), x.size(), 0);
  }
  return true;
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
