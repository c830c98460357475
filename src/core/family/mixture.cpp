#include "mixture.h"

#include <numeric>
#include <utility>

#include "built_in.h"

namespace sanov {
namespace {

// A landmark is dropped if it lies nearer to another component's than this share of its own gaps.
constexpr double kCrowdedLandmark = 0.4;

// A first guess gives each component this share of the data's SD, and spreads them over the rest.
constexpr double kComponentSpread = 0.6;

Traits mixture_traits(const std::vector<FamilyPointer>& components) {
  Traits traits;
  traits.support = components.front()->traits().support;
  for (const FamilyPointer& component : components) {
    const Traits& own = component->traits();
    traits.support.lower = std::min(traits.support.lower, own.support.lower);
    traits.support.upper = std::max(traits.support.upper, own.support.upper);
    traits.heaviest_tails.insert(traits.heaviest_tails.end(), own.heaviest_tails.begin(),
                                 own.heaviest_tails.end());
  }
  traits.heaviest_tails.insert(traits.heaviest_tails.end(), components.size() - 1,
                               1 / static_cast<double>(components.size()));
  traits.parameters = static_cast<int>(traits.heaviest_tails.size());
  return traits;
}

// out = log(exp(out) + exp(part + log_weight)).
void add_weighted(const std::vector<double>& part, double log_weight, double* out) {
  for (std::size_t i = 0; i < part.size(); ++i) out[i] = log_sum(out[i], part[i] + log_weight);
}

class Mixture final : public Family, public std::enable_shared_from_this<Mixture> {
 public:
  explicit Mixture(std::vector<FamilyPointer> components)
      : components_(std::move(components)), traits_(mixture_traits(components_)) {}

  const Traits& traits() const override { return traits_; }

  LogDensity density_at(const std::vector<double>& points) const override {
    std::vector<LogDensity> densities;
    densities.reserve(components_.size());
    for (const FamilyPointer& each : components_) densities.push_back(each->density_at(points));
    return [self = shared_from_this(), densities, size = points.size()](const double* theta,
                                                                        double* out) {
      std::vector<double> part(size);
      std::fill_n(out, size, -kEndless);
      self->for_each(theta, [&](std::size_t k, const double* own, double weight) {
        densities[k](own, part.data());
        add_weighted(part, std::log(weight), out);
      });
    };
  }

  double log_tail(double x, const double* theta, Side side) const override {
    double total = -kEndless;
    for_each(theta, [&](std::size_t k, const double* own, double weight) {
      total = log_sum(total, std::log(weight) + components_[k]->log_tail(x, own, side));
    });
    return std::min(total, 0.0);
  }

  // A cell in the valley between components would lose its digits as a difference of tails.
  void log_masses(const double* edges, std::size_t cells, const double* theta,
                  double* out) const override {
    std::vector<double> part(cells);
    std::fill_n(out, cells, -kEndless);
    for_each(theta, [&](std::size_t k, const double* own, double weight) {
      components_[k]->log_masses(edges, cells, own, part.data());
      add_weighted(part, std::log(weight), out);
    });
  }

  std::vector<double> landmarks(const double* theta) const override {
    std::vector<double> all;
    for (const FamilyPointer& component : components_) {
      const std::vector<double> own = component->landmarks(theta);
      const std::vector<double> others = all;
      for (std::size_t i = 0; i < own.size(); ++i) {
        double gap = own.back() - own.front();
        if (i > 0) gap = own[i] - own[i - 1];
        if (i + 1 < own.size()) gap = std::min(gap, own[i + 1] - own[i]);
        const auto is_near = [&](double x) {
          return std::abs(x - own[i]) <= kCrowdedLandmark * gap;
        };
        if (std::none_of(others.begin(), others.end(), is_near)) all.push_back(own[i]);
      }
      theta += component->traits().parameters;
    }
    std::sort(all.begin(), all.end());
    return all;
  }

  std::vector<double> kinks(const double* theta) const override {
    std::vector<double> all;
    for_each(theta, [&](std::size_t k, const double* own, double /*weight*/) {
      const std::vector<double> inner = components_[k]->kinks(own);
      all.insert(all.end(), inner.begin(), inner.end());
      const Support& support = components_[k]->traits().support;
      const double margin = support.is_whole ? 0.5 : 0;
      if (support.lower > traits_.support.lower) all.push_back(support.lower - margin);
      if (support.upper < traits_.support.upper) all.push_back(support.upper + margin);
    });
    return all;
  }

  std::optional<MeanAndSd> moments(const double* theta) const override {
    std::vector<MeanAndSd> parts;
    std::vector<double> weights;
    for_each(theta, [&](std::size_t k, const double* own, double weight) {
      weights.push_back(weight);
      if (const auto part = components_[k]->moments(own)) parts.push_back(*part);
    });
    if (parts.size() < weights.size()) return {};
    return mixed_moments(parts, weights);
  }

  std::vector<double> guess(double mean, double sd) const override {
    const auto count = static_cast<double>(components_.size());
    std::vector<double> theta;
    for (std::size_t k = 0; k < components_.size(); ++k) {
      const double shift = (2 * static_cast<double>(k) + 1 - count) / count * sd;
      const bool is_positive = components_[k]->traits().support.lower >= 0 && mean > 0;
      const double factor = is_positive ? std::exp(shift / std::hypot(mean, sd)) : 1;
      const std::vector<double> own = components_[k]->guess(
          is_positive ? mean * factor : mean + shift, kComponentSpread * factor * sd);
      if (own.empty()) return {};
      theta.insert(theta.end(), own.begin(), own.end());
    }
    theta.insert(theta.end(), components_.size() - 1, 1 / count);
    return theta;
  }

 private:
  // Calls visit(k, parameters, weight) for each component that has some weight.
  void for_each(const double* theta,
                const std::function<void(std::size_t, const double*, double)>& visit) const {
    const std::size_t given = components_.size() - 1;
    const double* weights = theta + traits_.parameters - given;
    const double last = 1 - std::accumulate(weights, weights + given, 0.0);
    if (last < -kTailSlack) return;
    for (std::size_t k = 0; k <= given; ++k) {
      const double weight = k < given ? weights[k] : last;
      if (weight > 0) visit(k, theta, weight);
      theta += components_[k]->traits().parameters;
    }
  }

  std::vector<FamilyPointer> components_;
  Traits traits_;
};

}  // namespace

MeanAndSd mixed_moments(const std::vector<MeanAndSd>& parts, const std::vector<double>& weights) {
  double mean = 0;
  for (std::size_t k = 0; k < parts.size(); ++k) mean += weights[k] * parts[k].mean;
  if (!std::isfinite(mean)) return {mean, kEndless};
  double variance = 0;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const double gap = parts[k].mean - mean;
    variance += weights[k] * (parts[k].sd * parts[k].sd + gap * gap);
  }
  return {mean, std::sqrt(variance)};
}

FamilyPointer mixture(std::vector<FamilyPointer> components) {
  return std::make_shared<Mixture>(std::move(components));
}

}  // namespace sanov
