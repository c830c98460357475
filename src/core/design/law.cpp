#include "law.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "../family/special.h"
#include "../quadrature/line.h"

namespace sanov::design {
namespace {

struct Resolution {
  Size points;
  int level;         // Of the rule whose distribution function places them.
  double tolerance;  // Of that rule.
  double least;      // Counts with less mass than this are left out.
};

constexpr Resolution kRough{128, 0, 1e-2, 1e-7};
constexpr Resolution kFine{1600, 3, 1e-6, 1e-12};
constexpr int kMostRefinements = 40;
constexpr double kDensityNoise = 1e-12;
constexpr double kHalfTurn = 3.141592653589793;

// A point that a neighbour rules out gets a log ratio this far below all the others.
constexpr double kRuledOut = 10;

// A log ratio with a smaller SD than this is rounding.
constexpr double kLeastScore = 1e-13;

// Probabilities that crowd towards 0 and 1, which resolves both the centre and the tails.
Law crowded_probabilities(Size count) {
  Law law;
  for (Size i = 0; i < count; ++i) {
    const double angle = kHalfTurn * (static_cast<double>(i) + 0.5) / static_cast<double>(count);
    law.points.push_back(std::pow(std::sin(angle / 2), 2));
    law.mass.push_back(std::sin(angle));
  }
  return law;
}

Law on_nodes(const FamilyPointer& family, const double* theta, const Resolution& resolution) {
  const Support& support = family->traits().support;
  Panels panels({support.lower, support.upper}, support.is_whole);
  panels.resolve(family->landmarks(theta), 1);
  std::unique_ptr<Nodes> nodes = line_nodes(family, panels);
  if (resolution.level > 0) nodes = nodes->copy(resolution.level);
  nodes->aim(theta);
  Doubles mass;
  for (int round = 0;; ++round) {
    mass.resize(nodes->size());
    nodes->log_masses(theta, mass.data());
    for (double& value : mass) value = std::exp(value);
    if (round == kMostRefinements ||
        nodes->error(mass.data(), kDensityNoise) < resolution.tolerance ||
        !nodes->refine(resolution.tolerance))
      return {nodes->points(), mass, {}};
  }
}

// Subtracts its mean from `values`, or for a chain its mean over the steps from the same state.
void centre_given_state(const Law& law, double* values) {
  const Chain& chain = law.chain;
  if (chain.states == 0) {
    add_constant(law.mass.size(), values, -dot(law.mass.size(), law.mass.data(), values));
    return;
  }
  Doubles means(chain.states);
  for (Size i = 0; i < chain.p.size(); ++i) means[chain.from[i]] += chain.p[i] * values[i];
  for (Size i = 0; i < chain.p.size(); ++i) values[i] -= means[chain.from[i]];
}

}  // namespace

Doubles quantiles(const Doubles& points, const Doubles& mass, const Doubles& probabilities) {
  const double total = std::accumulate(mass.begin(), mass.end(), 0.0);
  Doubles result;
  Size i = 0;
  double below = mass[0] / 2;  // Half of a point's own mass lies below it.
  for (const double probability : probabilities) {
    const auto gap = [&] { return (mass[i] + mass[i + 1]) / 2; };
    for (; i + 2 < points.size() && below + gap() < probability * total; ++i) below += gap();
    const double share = std::clamp((probability * total - below) / gap(), 0.0, 1.0);
    result.push_back(points[i] + share * (points[i + 1] - points[i]));
  }
  return result;
}

Law family_law(const FamilyPointer& family, const double* theta, Detail detail) {
  static const Law rough = crowded_probabilities(kRough.points);
  static const Law fine = crowded_probabilities(kFine.points);
  const Resolution& resolution = detail == Detail::kFine ? kFine : kRough;
  const Support& support = family->traits().support;
  Law all = on_nodes(family, theta, resolution);
  if (!support.is_whole && std::accumulate(all.mass.begin(), all.mass.end(), 0.0) > 0) {
    const Law& even = detail == Detail::kFine ? fine : rough;
    all = {quantiles(all.points, all.mass, even.points), even.mass, {}};
  }
  Law law;
  for (Size i = 0; i < all.points.size(); ++i) {
    // A quantile can round onto an end of the range, where the density may have a pole.
    const double x = all.points[i];
    const bool is_inside = support.is_whole || (x > support.lower && x < support.upper);
    if (!is_inside || !(all.mass[i] > (support.is_whole ? resolution.least : 0))) continue;
    law.points.push_back(x);
    law.mass.push_back(all.mass[i]);
  }
  return law;
}

Law law_of(const Members& members, Size member, Detail detail) {
  members.checkpoint();
  Law law = members.law(member, detail);
  const Chain& chain = law.chain;
  if (chain.states > 0) {
    const Doubles visits = ChainSystem(chain).visits();
    law.mass.resize(chain.p.size());
    for (Size i = 0; i < chain.p.size(); ++i) law.mass[i] = visits[chain.from[i]] * chain.p[i];
  }
  const double total = std::accumulate(law.mass.begin(), law.mass.end(), 0.0);
  if (!(total > 0)) throw Failure{Failure::kNoMass, member};
  for (double& mass : law.mass) mass /= total;
  return law;
}

Table innovations(const Law& law, Table values) {
  const Size size = law.mass.size();
  const Chain& chain = law.chain;
  const auto system = chain.states > 0 ? std::optional<ChainSystem>(chain) : std::nullopt;
  Doubles roots = law.mass;
  for (double& root : roots) root = std::sqrt(root);
  for (Size j = 0; j < values.columns(); ++j) {
    double* const own = values.column(j);
    add_constant(size, own, -dot(size, law.mass.data(), own));
    if (system) {
      Doubles rewards(chain.states);
      for (Size i = 0; i < size; ++i) rewards[chain.from[i]] += chain.p[i] * own[i];
      const Doubles future = system->future_sums(rewards);
      for (Size i = 0; i < size; ++i)
        own[i] += chain.at_end(future.data(), i) - future[chain.from[i]];
    }
    fill(size, own, [own, root = roots.data()](Size i) { return own[i] * root[i]; });
  }
  return values;
}

Table scores(const Members& members, Size member, const Law& law) {
  const Size size = law.mass.size();
  Sizes near;
  for (Size j = 0; j <= members.parameters; ++j)
    near.push_back(member + j * members.weights.size());
  const Table log_s = members.log_densities(law.points, near);
  Table result(size, members.parameters);
  for (Size j = 0; j < members.parameters; ++j) {
    double* const score = result.column(j);
    double least = 0;
    for (Size i = 0; i < size; ++i) {
      if (law.mass[i] > 0 && log_s(i, 0) > -kEndless) score[i] = log_s(i, j + 1) - log_s(i, 0);
      if (score[i] > -kEndless) least = std::min(least, score[i]);
    }
    std::replace(score, score + size, -kEndless, least - kRuledOut);
    centre_given_state(law, score);
    for (Size i = 0; i < size; ++i) score[i] *= std::sqrt(law.mass[i]);
    const double spread = std::sqrt(dot(size, score, score));
    for (Size i = 0; i < size; ++i) score[i] = spread > kLeastScore ? score[i] / spread : 0;
  }
  return result;
}

}  // namespace sanov::design
