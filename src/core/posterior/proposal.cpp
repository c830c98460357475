#include "proposal.h"

#include <algorithm>
#include <cmath>

namespace sanov::integration {
namespace {

// Even, so that a chi-square is a sum of exponentials.
constexpr int kFreedom = 6;

// Every mode gets at least the first share, in case Laplace's approximation undervalues it. A new
// component starts with the second, and none falls below the third.
constexpr double kModeShare = 0.05;
constexpr double kNewShare = 0.1;
constexpr double kLeastShare = 0.002;

constexpr Index kMostComponents = 30;
constexpr int kNewComponents = 3;
constexpr int kSteps = 6;

}  // namespace

Proposal::Proposal(const std::vector<Mode>& modes) : dimension_(length(modes[0].z)) {
  double log_total = -kInfinity;
  for (const Mode& mode : modes) log_total = log_sum(log_total, mode.log_mass);
  for (const Mode& mode : modes) {
    components_.push_back({std::exp(mode.log_mass - log_total) + kModeShare, mode.z, mode.root});
  }
  normalise();
}

void Proposal::normalise() {
  // The ratio of gamma functions in the constant is a product, since the freedom is even.
  const double half = static_cast<double>(dimension_) / 2;
  double constant = std::log(std::tgamma(half)) - half * std::log(kTwoPi * kFreedom / 2);
  for (int k = 0; k < kFreedom / 2; ++k) constant += std::log((half + k) / std::max(k, 1));
  double total = 0;
  for (const Component& component : components_) total += component.share;
  for (Component& component : components_) {
    component.share /= total;
    component.log_height = constant + std::log(component.share) - component.root.log_determinant();
  }
}

Index Proposal::uniforms_per_draw() const { return dimension_ + dimension_ % 2 + kFreedom / 2 + 1; }

Index Proposal::draw(double* uniforms, Reals& z) const {
  const double* last = uniforms + uniforms_per_draw() - 1;
  Index chosen = 0;
  for (double rest = *last; chosen + 1 < length(components_); ++chosen) {
    rest -= components_[chosen].share;
    if (rest < 0) break;
  }
  double product = 1;
  for (int k = 1; k <= kFreedom / 2; ++k) product *= last[-k];
  const double stretch = std::sqrt(kFreedom / (-2 * std::log(product)));
  to_normal_scores(uniforms, dimension_);
  for (Index i = 0; i < dimension_; ++i) uniforms[i] *= stretch;
  z = components_[chosen].centre;
  components_[chosen].root.add_product(uniforms, z.data());
  return chosen;
}

double Proposal::log_density(const Component& component, const Reals& z, double* scores) const {
  const double distance = component.root.standardise(z.data(), component.centre.data(), scores);
  const double power = static_cast<double>(kFreedom + dimension_) / 2;
  return component.log_height - power * std::log(1 + distance / kFreedom);
}

double Proposal::log_density(const Reals& z) const {
  Reals scores(dimension_);
  double sum = -kInfinity;
  for (const Component& component : components_) {
    sum = log_sum(sum, log_density(component, z, scores.data()));
  }
  return sum;
}

const Square& Proposal::root_near(const Reals& z) const {
  Reals scores(dimension_);
  const Component* best = components_.data();
  double highest = -kInfinity;
  for (const Component& component : components_) {
    if (const double value = log_density(component, z, scores.data()); value > highest) {
      best = &component;
      highest = value;
    }
  }
  return best->root;
}

void Proposal::refit(const std::vector<Reals>& points, const Reals& weights, Reals log_ratios) {
  Reals log_densities;
  for (const Reals& z : points) log_densities.push_back(log_density(z));
  const auto update = [&] {
    normalise();
    for (Index i = 0; i < length(points); ++i) {
      log_ratios[i] += log_densities[i];
      log_ratios[i] -= log_densities[i] = log_density(points[i]);
    }
  };
  for (int added = 0; added < kNewComponents && length(components_) < kMostComponents; ++added) {
    const Reals& z =
        points[std::max_element(log_ratios.begin(), log_ratios.end()) - log_ratios.begin()];
    components_.push_back({kNewShare, z, root_near(z)});
    update();
  }
  for (int step = 0; step < kSteps; ++step) {
    for (Component& component : components_) refit(component, points, weights, log_densities);
    update();
  }
}

// The scale is fitted in the old component's frame, where even a needle is well conditioned.
void Proposal::refit(Component& component, const std::vector<Reals>& points, const Reals& weights,
                     const Reals& log_densities) const {
  Reals scores(dimension_);
  Reals mean(dimension_);
  Square spread(dimension_);
  double share = 0;
  double squares = 0;
  double pulls = 0;
  for (Index k = 0; k < length(points); ++k) {
    const double own = log_density(component, points[k], scores.data());
    const double weight = weights[k] * std::exp(own - log_densities[k]);
    double distance = 0;
    for (const double score : scores) distance += score * score;
    const double pull = weight * static_cast<double>(kFreedom + dimension_) / (kFreedom + distance);
    share += weight;
    squares += weight * weight;
    pulls += pull;
    for (Index i = 0; i < dimension_; ++i) {
      mean[i] += pull * scores[i];
      for (Index j = 0; j <= i; ++j) spread(i, j) += pull * scores[i] * scores[j];
    }
  }
  component.share = std::max(share, kLeastShare);
  if (share < kDependent) return;

  // The old component counts as a few points, which keeps a thinly supported one from degenerating.
  const double trust = 1 / (1 + 2 * static_cast<double>(dimension_) * squares / (share * share));
  for (double& coordinate : mean) coordinate *= trust / pulls;
  for (Index i = 0; i < dimension_; ++i) {
    for (Index j = 0; j <= i; ++j) {
      spread(i, j) -= pulls * (2 / trust - 1) * mean[i] * mean[j];
      spread(i, j) = trust * spread(i, j) / share + (i == j ? 1 - trust : 0);
    }
  }
  component.root.add_product(mean.data(), component.centre.data());
  component.root = component.root * spread.cholesky();
}

}  // namespace sanov::integration
