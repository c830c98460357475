#include "family_sums.h"

#include <cmath>
#include <utility>

#include "../family/kernels.h"
#include "../kernel/kernel.h"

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
  LogKernel density;
  for (Index anchor = 0; anchor < anchors_.cols(); ++anchor) {
    const double* parameters = anchors_.col(anchor).data();
    double sum = sum_by_products(x, parameters);
    if (!std::isfinite(sum)) {
      if (!density) density = family_on(family_, x);
      density(parameters, {log_density_.data(), x.size()});
      sum = log_density_.sum();
    }
    sums_[anchor] += sum;
  }
}

double FamilySums::sum_by_products(const Eigen::ArrayXd& x, const double* p) {
  const auto sum_logs = kernel().sum_log1p_square;
  if (family_ == "cauchy") return -sum_logs(x.data(), x.size(), p[0], 1 / p[1]);
  if (family_ == "student_t") {
    return -(p[0] + 1) / 2 * sum_logs(x.data(), x.size(), p[1], 1 / (p[2] * std::sqrt(p[0])));
  }
  if (family_ != "logistic") return kInfinity;
  log_density_ = (x - p[0]).abs() * (-0.5 / p[1]);
  const double half_distances = log_density_.sum();
  kernel().exp(log_density_.data(), x.size(), 0);
  return 2 * (half_distances - sum_logs(log_density_.data(), x.size(), 0, 1));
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
