// Adaptive importance sampling. The proposal starts at the modes and is refitted to the weighted
// draws until it is efficient. Only draws from the last proposal are kept.
#include <algorithm>
#include <cmath>
#include <utility>

#include "../kernel/random.h"
#include "integrators.h"
#include "proposal.h"
#include "ridges.h"
#include "weights.h"

namespace sanov::integration {
namespace {

constexpr double kWantedSize = 1e4;
constexpr double kLeastRowSize = 200;
constexpr double kEnoughOfRow = 0.8;
constexpr Index kMostDraws = 300000;
constexpr Index kBatchPerAxis = 600;

// The share of draws that must be effective. It falls with each refit, as hope of better fades.
constexpr double kFirstEfficiency = 0.5;
constexpr double kEfficiencyDecay = 0.8;
constexpr double kLeastEfficiency = 0.05;

constexpr Index kWalkers = 600;
constexpr int kWalkSteps = 32;
// The draws with the highest weights that hold this share of the mass should hold as much of the
// walkers, and hardly any walker should pass the highest draw.
constexpr double kTopShare = 0.01;

// A refit uses so many draws, and gives the walkers this share. Weights that rest on less than the
// last share of the draws would collapse the proposal, so they are flattened by a power.
constexpr Index kRefitDraws = 3000;
constexpr double kWalkerShare = 0.3;
constexpr double kLeastEffectiveShare = 0.1;

// Values may be rough this far below the mean log weight.
constexpr double kRoughDepth = 12;

// Unverified draws matter if they are more than strays.
constexpr double kStrayShare = 1e-3;

struct Sample {
  std::vector<Reals> z;
  std::vector<Evaluation> results;
  Reals log_ratios;  // Of the density to the proposal's.

  double log_mass() const {
    return log_total(log_ratios) - std::log(static_cast<double>(z.size()));
  }
};

class Sampler {
 public:
  Sampler(Surface& surface, const std::vector<Mode>& modes, Random& random)
      : surface_(surface),
        random_(random),
        proposal_(modes),
        row_(modes[0].row),
        dimension_(surface.dimension()),
        floor_(modes[0].log_mass - kRoughDepth) {}

  Sample run(double wanted);

 private:
  Indices resample(const Reals& weights, Index count);
  void draw(Index count, Sample& sample);
  Sample walk(const Sample& sample);
  Reals step_from(const Sample& walkers, Index i, bool is_local);
  void refit(const Sample& sample, const Sample& walkers);

  Surface& surface_;
  Random& random_;
  Proposal proposal_;
  Index row_;
  Index dimension_;
  double floor_;
};

// Systematic, so the order of the draws and with it the warm starts are kept.
Indices Sampler::resample(const Reals& weights, Index count) {
  Indices chosen;
  double due = random_.uniform();
  for (Index i = 0; i < length(weights); ++i) {
    due -= weights[i] * static_cast<double>(count);
    const double copies = std::max(std::ceil(-due), 0.0);
    chosen.insert(chosen.end(), static_cast<std::size_t>(copies), i);
    due += copies;
  }
  return chosen;
}

// Randomly shifted even points take the place of independent ones, which lowers the error.
void Sampler::draw(Index count, Sample& sample) {
  const Index width = proposal_.uniforms_per_draw();
  const EvenPoints even(count, width);
  Reals shift(width);
  for (double& x : shift) x = random_.uniform();
  Reals u(width);
  std::vector<Reals> points(count);
  std::vector<std::pair<double, Index>> order;
  for (Index i = 0; i < count; ++i) {
    even.get(i, u.data());
    for (Index j = 0; j < width; ++j) u[j] = std::max(std::fmod(u[j] + shift[j], 1), kEpsilon);
    // By component, then orthant, then along the first score, so that neighbours follow each other.
    auto key = static_cast<double>(proposal_.draw(u.data(), points[i]));
    for (Index j = 1; j < dimension_; ++j) key = 2 * key + (u[j] > 0 ? 1 : 0);
    order.emplace_back(key + from_logit(u[0]), i);
  }
  std::sort(order.begin(), order.end());
  Batch batch;
  for (const auto& entry : order) {
    batch.add(points[entry.second], row_);
    sample.log_ratios.push_back(-proposal_.log_density(points[entry.second]));
    batch.floor.push_back(floor_ - sample.log_ratios.back());
    sample.z.push_back(std::move(points[entry.second]));
  }
  for (const Evaluation& result : surface_(batch, kSurvey)) {
    sample.log_ratios[sample.results.size()] += result.log_density;
    sample.results.push_back(result);
  }
}

// A local step has the shape of the nearest component, and many lengths, since a ridge may be
// thinner than that. Any other is part of the difference of two walkers in the box, where a ridge
// is often straight.
Reals Sampler::step_from(const Sample& walkers, Index i, bool is_local) {
  Reals z = walkers.z[i];
  if (is_local) {
    Reals scores(dimension_ + 1);
    for (double& x : scores) x = random_.uniform();
    to_normal_scores(scores.data(), dimension_);
    const double size = 2 * std::pow(4, -random_.uniform()) / std::sqrt(dimension_);
    for (double& x : scores) x *= size;
    proposal_.root_near(z).add_product(scores.data(), z.data());
    return z;
  }
  const Reals& from = walkers.z[random_.below(walkers.z.size())];
  const Reals& to = walkers.z[random_.below(walkers.z.size())];
  const double share = std::pow(10, -random_.uniform());
  for (Index j = 0; j < dimension_; ++j) {
    z[j] = to_logit(from_logit(z[j]) + share * (from_logit(to[j]) - from_logit(from[j])));
    if (!std::isfinite(z[j])) return walkers.z[i];
  }
  return z;
}

// Weights say nothing of mass that the proposal never reaches, such as the far end of a curved
// ridge. Short Metropolis walks from the weighted draws leak into it, and there their weight is
// beyond any that was drawn.
Sample Sampler::walk(const Sample& sample) {
  Sample walkers;
  for (const Index i : resample(normalised(sample.log_ratios), kWalkers)) {
    walkers.z.push_back(sample.z[i]);
    walkers.results.push_back(sample.results[i]);
  }
  for (int step = 0; step < kWalkSteps; ++step) {
    const bool is_local = step % 2 == 1;
    Batch batch;
    for (Index i = 0; i < length(walkers.z); ++i) batch.add(step_from(walkers, i, is_local), row_);
    const std::vector<Evaluation> trials = surface_(batch, floor_);
    for (Index i = 0; i < length(trials); ++i) {
      const Evaluation& current = walkers.results[i];
      const double gain = is_local ? trials[i].log_density - current.log_density
                                   : trials[i].height - current.height;
      if (!(gain > std::log(random_.uniform()))) continue;
      std::copy_n(&batch.z[i * dimension_], dimension_, walkers.z[i].begin());
      walkers.results[i] = trials[i];
    }
  }
  for (Index i = 0; i < length(walkers.z); ++i) {
    walkers.log_ratios.push_back(walkers.results[i].log_density -
                                 proposal_.log_density(walkers.z[i]));
  }
  return walkers;
}

bool has_strayed(const Sample& walkers, const Sample& sample) {
  const auto count_above = [&](double share) {
    const double limit = top_log_weight(sample.log_ratios, share);
    return static_cast<double>(std::count_if(walkers.log_ratios.begin(), walkers.log_ratios.end(),
                                             [&](double ratio) { return ratio > limit; }));
  };
  return count_above(kTopShare) > 2 * kTopShare * kWalkers || count_above(0) > 1;
}

void Sampler::refit(const Sample& sample, const Sample& walkers) {
  const double enough =
      kLeastEffectiveShare * effective_size(sample.log_ratios, kEpsilon * kEpsilon);
  double power = 1;
  while (effective_size(sample.log_ratios, power) < enough) power *= kEfficiencyDecay;
  std::vector<Reals> points = walkers.z;
  Reals log_ratios = walkers.log_ratios;
  Reals weights(points.size(), kWalkerShare / kWalkers);
  Index previous = -1;
  for (const Index i : resample(normalised(sample.log_ratios, power), kRefitDraws)) {
    if (std::exchange(previous, i) != i) {
      points.push_back(sample.z[i]);
      log_ratios.push_back(sample.log_ratios[i]);
      weights.push_back(0);
    }
    weights.back() += (1 - kWalkerShare) / kRefitDraws;
  }
  proposal_.refit(points, weights, log_ratios);
}

Sample Sampler::run(double wanted) {
  const Index count = std::min(kBatchPerAxis * dimension_, static_cast<Index>(4 * wanted));
  double efficiency = kFirstEfficiency;
  double size = 0;
  Sample sample;
  for (Index drawn = 0; drawn < kMostDraws; drawn += count) {
    draw(count, sample);
    size = effective_size(sample.log_ratios);
    const bool is_efficient = size >= efficiency * static_cast<double>(sample.z.size());
    if (size == 0 || (size < wanted && is_efficient)) continue;
    // Where the modes' own proposal is efficient, the posterior has no ridge to explore.
    if (size >= wanted && efficiency == kFirstEfficiency) return sample;
    const Sample walkers = walk(sample);
    if (size >= wanted && !has_strayed(walkers, sample)) return sample;
    refit(sample, walkers);
    efficiency = std::max(kEfficiencyDecay * efficiency, kLeastEfficiency);
    sample = {};
  }
  throw PosteriorFailure(PosteriorFailure::Reason::kFewDraws, size);
}

Posterior pool(const std::vector<Sample>& samples, const Indices& rows) {
  Batch points;
  std::vector<Value> values;
  Reals log_weights;
  Indices failed;
  for (Index k = 0; k < length(samples); ++k) {
    const Sample& sample = samples[k];
    for (Index i = 0; i < length(sample.z); ++i) {
      if (sample.results[i].has_failed()) failed.push_back(length(values));
      points.add(sample.z[i], rows[k]);
      values.push_back(sample.results[i].value);
      log_weights.push_back(sample.log_ratios[i] - std::log(static_cast<double>(sample.z.size())));
    }
  }
  const auto count = static_cast<double>(values.size());
  if (static_cast<double>(failed.size()) > kStrayShare * count) {
    const Index dimension = length(samples[0].z[0]);
    const double* z = &points.z[failed[0] * dimension];
    throw unverified_at({z, z + dimension}, points.row[failed[0]]);
  }

  Posterior posterior;
  posterior.is_sampled = true;
  posterior.log_evidence = log_total(log_weights);
  posterior.effective_size = effective_size(log_weights);
  posterior.pareto_k = pareto_k(log_weights);
  posterior.error = std::sqrt(std::max(1 / posterior.effective_size - 1 / count, 0.0)) +
                    static_cast<double>(failed.size()) / count;
  const Reals weights = normalised(log_weights);
  Indices kept;
  for (Index i = 0; i < length(weights); ++i) {
    if (!(weights[i] > 0)) continue;
    kept.push_back(i);
    posterior.weight.push_back(weights[i]);
    posterior.error += weights[i] * std::min(values[i].error, 1.0);
  }
  set_nodes(posterior, points, values, kept);
  posterior.shape.draws = posterior.nodes.u;
  posterior.shape.weight = posterior.weight;
  return posterior;
}

}  // namespace

// Each row of the grid is sampled on its own, and as well as its share of the mass needs.
Posterior sample(Surface& surface, const std::vector<Mode>& modes, std::uint64_t seed) {
  std::vector<std::vector<Mode>> by_row(surface.density().rows());
  for (const Mode& mode : modes) by_row[mode.row].push_back(mode);
  Random random(seed);
  std::vector<Sampler> samplers;
  Indices rows;
  Reals log_masses;
  for (const std::vector<Mode>& own : by_row) {
    if (own.empty()) continue;
    samplers.emplace_back(surface, follow_ridges(surface, own), random);
    rows.push_back(own[0].row);
    log_masses.push_back(-kInfinity);
    for (const Mode& mode : own) log_masses.back() = log_sum(log_masses.back(), mode.log_mass);
  }
  // Laplace's shares are only a first guess, so a row that proves heavier is sampled again.
  std::vector<Sample> samples(rows.size());
  for (const bool is_first : {true, false}) {
    const Reals shares = normalised(log_masses);
    for (Index k = 0; k < length(rows); ++k) {
      const double wanted = std::max(kWantedSize * shares[k], kLeastRowSize);
      if (!is_first && effective_size(samples[k].log_ratios) > kEnoughOfRow * wanted) continue;
      samples[k] = samplers[k].run(wanted);
      log_masses[k] = samples[k].log_mass();
    }
  }
  return pool(samples, rows);
}

}  // namespace sanov::integration
