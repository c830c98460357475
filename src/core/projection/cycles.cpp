#include "cycles.h"

#include <utility>

namespace sanov {

CycleFeatures cycle_features(const Face& face, Index stride) {
  const Network& network = face.network;
  Matrix potential = Matrix::Zero(network.nodes, face.width());
  for (const Index node : face.forest.order) {
    const Index parent = face.forest.parent[node];
    if (parent < 0) continue;
    const Index link = face.forest.link[node];
    if (network.to[link] == node) {
      potential.row(node) = network.forget * potential.row(parent) + face.features.row(link);
    } else {
      potential.row(node) = (potential.row(parent) - face.features.row(link)) / network.forget;
    }
  }
  Matrix values((face.size() + stride - 1) / stride, face.width());
  for (Index j = 0; j < face.width(); ++j) {
    for (Index i = 0, row = 0; i < values.rows(); ++i) {
      const Index cell = i * stride;
      while (network.row_start[row + 1] <= cell) ++row;
      values(i, j) = face.features(cell, j) + (network.forget * potential(network.from[row], j) -
                                               potential(network.to[cell], j));
    }
  }
  return {std::move(values), potential.transpose() * face.supply, potential};
}

CycleFace::CycleFace(const Face& original) : face(original), count(Vector::Zero(face.width())) {
  const CycleFeatures cycles = cycle_features(face, 1);
  const auto lengths = cycles.values.col(0);
  potential.setZero(face.network.nodes, face.width());
  for (Index j = 1; j < face.width(); ++j) {
    const double slope =
        face.count_follows ? 0 : lengths.dot(cycles.values.col(j)) / lengths.squaredNorm();
    const double drift = cycles.offset[j] - slope * (1 + cycles.offset[0]);
    face.features.col(j).head(face.size()) =
        cycles.values.col(j) - slope * lengths - drift * face.features.col(0).head(face.size());
    potential.col(j) = cycles.potential.col(j) - slope * cycles.potential.col(0);
    count[j] = -slope - drift;
  }
}

void CycleFace::restore(Vector& point) const {
  point.tail(face.network.nodes) += potential * point.head(face.width());
  point[0] += count.dot(point.head(face.width()));
}

}  // namespace sanov
