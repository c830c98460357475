#include "estimates.h"

#include <algorithm>
#include <cmath>

#include "../likelihood/cells.h"

namespace sanov {
namespace {

// misfit() leaves a cell unpooled if it expects this many, and the root of the number of cells.
constexpr double kLeastExpected = 5;

// The best node is only near the minimum, where those counts are taken.
constexpr double kExpectedMargin = 1.25;

}  // namespace

Estimates::Estimates(Index studies, Index axes, Index probabilities)
    : mean(Matrix::Constant(axes, studies, NAN)),
      sd(mean),
      positions(axes, Matrix::Zero(probabilities, studies)),
      divergence(Vector::Constant(studies, NAN)),
      full_groups(Vector::Zero(studies)),
      score_deviance(full_groups),
      score_count(full_groups) {}

Vector Estimates::record(Index study, const Posterior& posterior, const ParameterMap& map,
                         const std::vector<double>& probabilities) {
  const VectorView weight(posterior.weight.data(), length(posterior.weight));
  Index best = 0;
  for (Index node = 0; node < weight.size(); ++node) {
    if (posterior.values[node].divergence < posterior.values[best].divergence) best = node;
  }
  divergence[study] = posterior.values[best].divergence;
  Vector gaps(weight.size());
  for (Index axis = 0; axis < mean.rows(); ++axis) {
    // From one node, so that a parameter near 1e9 keeps its small spread.
    const double origin = map.ranges[axis].value(posterior.nodes.u(axis, best));
    for (Index node = 0; node < gaps.size(); ++node) {
      gaps[node] = map.ranges[axis].value(posterior.nodes.u(axis, node)) - origin;
    }
    const double shift = weight.dot(gaps);
    mean(axis, study) = origin + shift;
    sd(axis, study) = std::sqrt(weight.dot((gaps.array() - shift).square().matrix()));
    const std::vector<double> quantiles = marginal_quantiles(posterior.shape, axis, probabilities);
    std::copy(quantiles.begin(), quantiles.end(), positions[axis].col(study).data());
  }
  return map.theta(posterior.nodes.u.col(best).data(), posterior.nodes.row[best]);
}

Index count_full_groups(const Term& term, const Vector& theta) {
  Cells cells;
  if (!term.cells(theta, 0, cells)) return 0;
  Vector expected = Vector::Zero(cells.share.size());
  for (Index cell = 0; cell < length(cells.group); ++cell) {
    if (cells.group[cell] >= 0) expected[cells.group[cell]] += std::exp(cells.log_p(cell, 0));
  }
  const double least = std::max(kLeastExpected, std::sqrt(length(cells.group)));
  return (term.traits().n * expected.array() > kExpectedMargin * least).count();
}

}  // namespace sanov
