#include "weights.h"

#include <algorithm>
#include <cmath>

namespace sanov::integration {

double log_total(const Reals& log_weights) {
  const double top = *std::max_element(log_weights.begin(), log_weights.end());
  if (top == -kInfinity) return top;
  double sum = 0;
  for (const double log_weight : log_weights) sum += std::exp(log_weight - top);
  return top + std::log(sum);
}

Reals normalised(const Reals& log_weights, double power) {
  const double top = *std::max_element(log_weights.begin(), log_weights.end());
  Reals weights(log_weights.size());
  if (top == -kInfinity) return weights;
  double sum = 0;
  for (Index i = 0; i < length(weights); ++i)
    sum += weights[i] = std::exp(power * (log_weights[i] - top));
  for (double& weight : weights) weight /= sum;
  return weights;
}

double effective_size(const Reals& log_weights, double power) {
  double squares = 0;
  for (const double weight : normalised(log_weights, power)) squares += weight * weight;
  return squares > 0 ? 1 / squares : 0;
}

// Zhang and Stephens's estimate: the posterior mean of -k / sigma on a grid, by profile likelihood.
double pareto_k(const Reals& log_weights) {
  constexpr double kTailShare = 0.2;
  constexpr int kLeastGrid = 30;
  Reals weights = normalised(log_weights);
  std::sort(weights.begin(), weights.end());
  const auto count = static_cast<double>(weights.size());
  const double size = std::floor(std::min(kTailShare * count, 3 * std::sqrt(count)));
  Reals tail(weights.end() - static_cast<Index>(size), weights.end());
  for (double& weight : tail) weight -= weights[weights.size() - tail.size() - 1];
  const double quartile = tail[tail.size() / 4];
  if (!(quartile > 0)) return tail.back() > 0 ? kInfinity : -kInfinity;

  const auto shape = [&](double theta) {
    double sum = 0;
    for (const double excess : tail) sum += std::log1p(-theta * excess);
    return sum / size;
  };
  const int points = kLeastGrid + static_cast<int>(std::sqrt(size));
  Reals thetas;
  Reals profile;
  for (int j = 0; j < points; ++j) {
    thetas.push_back(1 / tail.back() + (1 - std::sqrt(points / (j + 0.5))) / (3 * quartile));
    const double k = shape(thetas.back());
    profile.push_back(size * (std::log(-thetas.back() / k) - k - 1));
  }
  const Reals posterior = normalised(profile);
  double theta = 0;
  for (int j = 0; j < points; ++j) theta += posterior[j] * thetas[j];
  return shape(theta);
}

double top_log_weight(Reals log_weights, double share) {
  std::sort(log_weights.begin(), log_weights.end());
  const Reals weights = normalised(log_weights);
  Index i = length(weights) - 1;
  for (double above = weights[i]; above < share && i > 0;) above += weights[--i];
  return log_weights[i];
}

}  // namespace sanov::integration
