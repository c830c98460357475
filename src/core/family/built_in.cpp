#include "built_in.h"

#include "../kernel/kernel.h"

namespace sanov {
namespace {

double log_lower(const Score& score) {
  return score.side == Side::kLower ? score.log_p : log_complement(score.log_p);
}

}  // namespace

Score as_score(double z) {
  return {z, normal_log_lower(-std::abs(z)), z <= 0 ? Side::kLower : Side::kUpper};
}

const std::vector<Score>& landmark_scores() {
  static const std::vector<Score> scores{as_score(-7),  as_score(-4.5), as_score(-2.5),
                                         as_score(-1),  as_score(0),    as_score(1),
                                         as_score(2.5), as_score(4.5),  as_score(7)};
  return scores;
}

bool has_name(const ParameterNames& names, const char* name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

Traits built_in_traits(Support support, int sufficient_statistics, Modes modes,
                       std::vector<double> heaviest_tails) {
  Traits traits;
  traits.parameters = static_cast<int>(heaviest_tails.size());
  traits.support = std::move(support);
  traits.sufficient_statistics = sufficient_statistics;
  traits.modes = modes;
  traits.heaviest_tails = std::move(heaviest_tails);
  return traits;
}

std::vector<double> BuiltIn::landmarks(const double* theta) const {
  const Support& support = traits_.support;
  std::vector<double> marks;
  marks.reserve(landmark_scores().size());
  for (const Score& score : landmark_scores()) {
    const double x = landmark(score, theta);
    if (!std::isfinite(x)) continue;
    const double mark =
        std::clamp(support.is_whole ? std::round(x) : x, support.lower, support.upper);
    if (marks.empty() || mark > marks.back()) marks.push_back(mark);
  }
  return marks;
}

MeanAndSd moments_from_logs(double log_scale, double log_first, double log_second) {
  const double mean = std::exp(log_scale + log_first);
  if (log_second == kEndless) return {mean, kEndless};
  return {mean, mean * std::sqrt(std::max(std::expm1(log_second - 2 * log_first), 0.0))};
}

MeanAndSd moments_of_log(double mean, double sd) {
  const double variance = std::log1p((sd / mean) * (sd / mean));
  return {std::log(mean) - variance / 2, std::sqrt(variance)};
}

double rough_gamma_quantile(double shape, const Score& score) {
  // Wilson and Hilferty's cube root, which fails where the lower tail is a power of x, and where
  // the upper tail of a small shape is about shape * exp(-x).
  const double root = 1 - 1 / (9 * shape) + score.z / (3 * std::sqrt(shape));
  const double by_power = std::exp((log_lower(score) + log_gamma(shape + 1)) / shape);
  const bool is_exponential = shape < 1 && score.side == Side::kUpper;
  return std::max({shape * root * root * root, by_power,
                   is_exponential ? std::log(shape) - score.log_p - 1 : 0});
}

double Symmetric::log_tail(double x, const double* theta, Side side) const {
  const double z = (side == Side::kLower ? x - theta[0] : theta[0] - x) / theta[1];
  return z <= 0 ? standard_log_tail(z) : log_complement(standard_log_tail(-z));
}

double Symmetric::quantile(double log_p, const double* theta, Side side) const {
  const double z =
      log_p <= -kLogTwo ? standard_quantile(log_p) : -standard_quantile(log_complement(log_p));
  return theta[0] + theta[1] * (side == Side::kLower ? z : -z);
}

PositivePoints::PositivePoints(const std::vector<double>& points)
    : x(points), log_x(points.size()), mask(points.size()) {
  constexpr double kLeastInvertible = 1e-300;
  const auto size = static_cast<std::ptrdiff_t>(x.size());
  const Range range = kernel().range(x.data(), size);
  const bool is_plain = range.least >= kLeastInvertible && range.most < kEndless;
  for (std::size_t i = 0; !is_plain && i < x.size(); ++i) {
    if (x[i] > 0 && x[i] < kEndless) continue;
    if (x[i] == 0) zeros.push_back(i);
    x[i] = 1;
    mask[i] = -kEndless;
  }
  // log(x) = +-log(1 + |x - 1| / min(x, 1)), which the kernel takes a vector at a time.
  fill(x.size(), log_x.data(), [x = x.data()](std::size_t i) {
    const double distance = std::abs(x[i] - 1);
    return distance / (x[i] < 1 ? x[i] : 1);
  });
  kernel().log1p(log_x.data(), size, 1);
  fill(x.size(), log_x.data(), [x = x.data(), logs = log_x.data()](std::size_t i) {
    return std::copysign(logs[i], x[i] - 1);
  });
  for (std::size_t i = 0; !is_plain && i < x.size(); ++i) {
    if (x[i] < kLeastInvertible) log_x[i] = std::log(x[i]);
  }
}

void PositivePoints::set_at_zero(double shape, double log_density, double* out) const {
  if (shape != 1) return;
  for (const std::size_t i : zeros) out[i] = log_density;
}

CountPoints::CountPoints(const std::vector<double>& points)
    : x_(points), log_divisor_(PositivePoints(points).log_x) {
  constexpr std::size_t kLongestRun = 128;
  for (std::size_t i = 0; i < x_.size(); ++i) {
    if (i % kLongestRun == 0 || x_[i] != x_[i - 1] + 1) log_divisor_[i] = kEndless;
  }
}

void CountPoints::write_steps(const Ratio& ratio, double* out) const {
  fill(x_.size(), out, [ratio, x = x_.data()](std::size_t i) {
    const double value = ratio.slope * (x[i] - ratio.origin);
    return value > 0 ? value : 0;
  });
  kernel().log1p(out, static_cast<std::ptrdiff_t>(x_.size()), 1);
  fill(x_.size(), out,
       [out, shift = ratio.log_factor, divisor = log_divisor_.data()](std::size_t i) {
         return out[i] + shift - divisor[i];
       });
}

}  // namespace sanov
