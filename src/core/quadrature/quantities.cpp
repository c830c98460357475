#include "quantities.h"

#include <algorithm>
#include <cmath>

#include "../family/special.h"
#include "line.h"
#include "place.h"

namespace sanov {
namespace {

constexpr double kMomentTolerance = 1e-7;
constexpr double kMomentNoise = 1e-13;
constexpr int kMostMomentRounds = 200;

// A moment diverges if it has not converged this many scales from the centre.
constexpr double kDivergentReach = 1e100;

// Nodes gather as the values change, and are laid afresh beyond this many.
constexpr std::size_t kMostKeptNodes = 1024;

// The sum for a Gini coefficient is only of second order, so its nodes are this much finer.
constexpr int kGiniLevel = 3;

}  // namespace

double Quantities::operator()(const Quantity& quantity, const double* theta) {
  if (quantity.kind == Quantity::Kind::kQuantile)
    return family_->quantile(std::log(quantity.probability), theta, Side::kLower);
  if (quantity.kind == Quantity::Kind::kGini) {
    if (const std::optional<double> gini = family_->gini(theta)) return *gini;
  } else if (const std::optional<MeanAndSd> moments = family_->moments(theta)) {
    return quantity.kind == Quantity::Kind::kMean ? moments->mean : moments->sd;
  }
  return integrate(quantity.kind, theta);
}

double Quantities::integrate(Quantity::Kind kind, const double* theta) {
  const Support& support = family_->traits().support;
  const std::vector<double> landmarks = family_->landmarks(theta);
  if (landmarks.empty()) return std::nan("");
  if (!nodes_ || (support.points.empty() && nodes_->size() > kMostKeptNodes)) {
    Panels panels({support.lower, support.upper}, support.is_whole);
    if (support.points.empty()) panels.resolve(landmarks, 1);
    nodes_ = support.points.empty() ? line_nodes(family_, panels) : point_nodes(family_, {});
  }
  nodes_->aim(theta);
  const Place place = place_of(landmarks);
  const double scale = place.scale > 0 ? place.scale : 1;
  const double power = kind == Quantity::Kind::kSd ? 2 : 1;
  std::vector<double> log_mass;
  std::vector<double> weighted;
  for (int round = 0; round < kMostMomentRounds; ++round) {
    const std::vector<double>& x = nodes_->points();
    log_mass.resize(x.size());
    weighted.resize(x.size());
    nodes_->log_masses(theta, log_mass.data());
    double total = 0;
    double first = 0;
    double second = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double z = (x[i] - place.centre) / scale;
      const double mass = std::exp(log_mass[i]);
      total += weighted[i] = mass * (power == 2 ? 1 + z * z : std::sqrt(1 + z * z));
      first += mass * z;
      second += mass * z * z;
    }
    if (nodes_->error(weighted.data(), kMomentNoise) < kMomentTolerance * total) {
      if (kind == Quantity::Kind::kGini) return gini_on_nodes(theta);
      return power == 1 ? place.centre + scale * first
                        : scale * std::sqrt(std::max(second - first * first, 0.0));
    }
    const bool is_far_above = x.back() - place.centre > kDivergentReach * scale;
    const bool is_far_below = place.centre - x.front() > kDivergentReach * scale;
    if (is_far_above || is_far_below) {
      nodes_.reset();
      if (kind == Quantity::Kind::kGini) return 1;
      if (power == 2) return kEndless;
      return (is_far_above ? kEndless : 0) - (is_far_below ? kEndless : 0);
    }
    if (!nodes_->refine(kMomentTolerance * total)) break;
  }
  nodes_.reset();
  return std::nan("");
}

// The mean of x times the share below it less the share above, over the mean of x.
double Quantities::gini_on_nodes(const double* theta) const {
  const std::unique_ptr<Nodes> fine = nodes_->copy(kGiniLevel);
  std::vector<double> mass(fine->size());
  fine->log_masses(theta, mass.data());
  double total = 0;
  for (double& value : mass) total += value = std::exp(value);
  // From above, so that a heavy tail keeps its digits.
  double above = 0;
  double mean = 0;
  double spread = 0;
  for (std::size_t i = mass.size(); i-- > 0;) {
    const double part = mass[i] * fine->points()[i];
    mean += part;
    spread += part * (total - 2 * above - mass[i]);
    above += mass[i];
  }
  return mean > 0 ? spread / (mean * total) : 0;
}

}  // namespace sanov
