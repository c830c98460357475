#include "estimates.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "../family/special.h"
#include "../likelihood/cells.h"
#include "algebra.h"
#include "near_normal.h"
#include "surface.h"

namespace sanov {
namespace {

// misfit() leaves a cell unpooled if it expects this many, and the root of the number of cells.
constexpr double kLeastExpected = 5;

// The best node is only near the minimum, where those counts are taken.
constexpr double kExpectedMargin = 1.25;

// The most that a coarse fit's two rules may differ. The finer is several times nearer the truth.
constexpr double kCoarseError = 0.02;

Matrix thetas_at(const Points& points, const ParameterMap& map) {
  Matrix thetas(map.rows.rows(), length(points.row));
  for (Index i = 0; i < thetas.cols(); ++i)
    map.write_theta(points.u.col(i).data(), points.row[i], thetas.col(i).data());
  return thetas;
}

Points even_points(const Shape& shape, Index size) {
  Matrix uniforms(length(shape.axes), size);
  const integration::EvenPoints even(size, uniforms.rows());
  for (Index i = 0; i < size; ++i) even.get(i, uniforms.col(i).data());
  return transform_uniforms(shape, uniforms);
}

std::optional<std::vector<double>> near_normal_positions(const Posterior& posterior, Index axis,
                                                         const std::vector<double>& scores) {
  std::vector<double> logits(posterior.weight.size());
  for (Index i = 0; i < length(logits); ++i)
    logits[i] = integration::to_logit(posterior.nodes.u(axis, i));
  const auto found = near_normal_quantiles(logits, posterior.weight, scores);
  if (!found) return {};
  return integration::from_logits(*found);
}

}  // namespace

Estimates::Estimates(Index studies, Index axes, Estimands wanted)
    : estimands(std::move(wanted)),
      quantiles(Matrix::Zero(((estimands.outline.empty() ? 0 : axes) + length(estimands.derived)) *
                                 length(estimands.probabilities),
                             studies)),
      positions(axes, Matrix::Zero(length(estimands.outline), studies)),
      log_evidence(Vector::Constant(studies, NAN)),
      divergence(log_evidence),
      full_groups(Vector::Zero(studies)),
      score_deviance(full_groups),
      score_count(full_groups),
      deviance(divergence),
      freedom(divergence),
      all_(estimands.outline) {
  all_.insert(all_.end(), estimands.probabilities.begin(), estimands.probabilities.end());
  for (const double p : all_) {
    all_scores_.push_back(
        std::copysign(normal_lower_quantile(std::log(std::min(p, 1 - p))), p - 0.5));
  }
  scores_.assign(all_scores_.begin() + length(estimands.outline), all_scores_.end());
}

std::optional<Vector> Estimates::record(Index study, const Fit& fit, bool is_coarse) {
  const Posterior& posterior = fit.posterior;
  if (is_coarse && (posterior.modes.size() > 1 || posterior.error > kCoarseError)) return {};
  const Index outline = length(estimands.outline);
  double* out = quantiles.col(study).data();
  for (Index axis = 0; outline > 0 && axis < length(positions); ++axis) {
    const auto found = is_coarse ? near_normal_positions(posterior, axis, all_scores_)
                                 : marginal_quantiles(posterior.shape, axis, all_);
    if (!found) return {};
    std::copy_n(found->begin(), outline, positions[axis].col(study).data());
    for (Index i = outline; i < length(*found); ++i)
      *out++ = fit.map.ranges[axis].value((*found)[i]);
  }
  if (!estimands.derived.empty() && !record_derived(fit, is_coarse, out)) return {};
  Index best = 0;
  for (Index node = 0; node < length(posterior.values); ++node) {
    if (posterior.values[node].divergence < posterior.values[best].divergence) best = node;
  }
  divergence[study] = posterior.values[best].divergence;
  log_evidence[study] = posterior.log_evidence;
  return fit.map.theta(posterior.nodes.u.col(best).data(), posterior.nodes.row[best]);
}

// A quantity that is NaN at any point has quantiles of NaN.
bool Estimates::record_derived(const Fit& fit, bool is_coarse, double* out) const {
  Quantities find(estimands.family);
  const auto values_at = [&](const Quantity& quantity, const Matrix& thetas) {
    std::vector<double> values(thetas.cols());
    for (Index i = 0; i < thetas.cols(); ++i) values[i] = find(quantity, thetas.col(i).data());
    return values;
  };
  const Matrix nodes = thetas_at(fit.posterior.nodes, fit.map);
  Matrix even;
  for (const Quantity& quantity : estimands.derived) {
    if (const auto found =
            near_normal_quantiles(values_at(quantity, nodes), fit.posterior.weight, scores_)) {
      out = std::copy(found->begin(), found->end(), out);
      continue;
    }
    if (is_coarse) return false;
    if (even.size() == 0)
      even = thetas_at(even_points(fit.posterior.shape, estimands.points), fit.map);
    std::vector<double> values = values_at(quantity, even);
    const bool is_known =
        std::none_of(values.begin(), values.end(), [](double x) { return std::isnan(x); });
    if (is_known) std::sort(values.begin(), values.end());
    for (const double probability : estimands.probabilities) {
      const auto rank =
          static_cast<Index>(std::ceil(probability * static_cast<double>(even.cols())));
      *out++ = is_known ? values[std::clamp<Index>(rank, 1, even.cols()) - 1] : std::nan("");
    }
  }
  return true;
}

void Estimates::record_shares(Index study, const Terms& terms, const Fit& fit, const Vector& best,
                              const Resources& resources) {
  Cells cells;
  if (!terms[0]->cells(best, 0, cells)) return;
  Vector expected = Vector::Zero(cells.share.size());
  for (Index cell = 0; cell < length(cells.group); ++cell) {
    if (cells.group[cell] >= 0) expected[cells.group[cell]] += std::exp(cells.log_p(cell, 0));
  }
  const double n = terms[0]->traits().n;
  const double least = std::max(kLeastExpected, std::sqrt(length(cells.group)));
  const Index full = (n * expected.array() > kExpectedMargin * least).count();
  full_groups[study] = static_cast<double>(full);

  // No test rejects a deviance that is below its degrees of freedom.
  const Index spare = full - 1 - length(positions);
  if (full < length(cells.group) || spare < 1 ||
      2 * n * divergence[study] < static_cast<double>(spare))
    return;
  Points start{Matrix(length(positions), 1), {0}};
  for (Index axis = 0; axis < length(positions); ++axis) {
    start.u(axis, 0) = fit.map.ranges[axis].position(best[fit.map.ranges[axis].parameter]);
  }
  try {
    const Maximum top =
        least_distances(terms, {2 * n}, fit.map, start, kInfinity, resources).maxima[0];
    if (std::count(top.is_interior.begin(), top.is_interior.end(), 0) > 0) return;
    deviance[study] = -top.value.log_likelihood;
    freedom[study] = static_cast<double>(spare);
  } catch (const Unverified&) {
    // Then misfit() says why there is no test.
  }
}

std::vector<double> mixed_quantiles(const std::vector<const double*>& parts, Index size,
                                    const Vector& log_weights,
                                    const std::vector<double>& probabilities) {
  Vector weights = (log_weights.array() - log_weights.maxCoeff()).exp();
  weights /= weights.sum() * static_cast<double>(size);
  Indices next(parts.size());
  const auto head = [&](Index k) { return parts[k][next[k]]; };
  // The parts are merged in order, and each value stands in the middle of its weight.
  std::vector<double> values;
  std::vector<double> below;
  double total = 0;
  for (Index taken = 0; taken < size * length(parts); ++taken) {
    Index least = -1;
    for (Index k = 0; k < length(parts); ++k) {
      if (next[k] < size && (least < 0 || head(k) < head(least))) least = k;
    }
    values.push_back(head(least));
    below.push_back(total + weights[least] / 2);
    total += weights[least];
    ++next[least];
  }
  std::vector<double> quantiles = probabilities;
  for (double& x : quantiles) {
    const Index after = std::upper_bound(below.begin() + 1, below.end() - 1, x) - below.begin();
    const double gap = values[after] - values[after - 1];
    const double share = (x - below[after - 1]) / (below[after] - below[after - 1]);
    x = std::isfinite(gap) ? values[after - 1] + std::clamp(share, 0.0, 1.0) * gap : values[after];
  }
  return quantiles;
}

}  // namespace sanov
