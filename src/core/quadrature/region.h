// What can be had from the lines of a finished integral: its nodes, and random draws.
#ifndef SANOV_CORE_REGION_H
#define SANOV_CORE_REGION_H

#include <cstddef>
#include <vector>

#include "user_model.h"

namespace sanov {

struct WeightedPoints {
  std::vector<std::vector<double>> points;  // By variable.
  std::vector<double> weights;
  std::vector<double> masses;  // The model's probability of each.
};

// Those that have any mass.
WeightedPoints nodes_of(const Branch& integral, const std::vector<std::size_t>& order);

// Turns independent uniform numbers, one variable after another, into points: each variable is a
// quantile of its distribution given those outside it. A point is NaN if it has fallen just off the
// edge of the mass, and must be drawn again.
std::vector<double> draw_points(Normaliser& normaliser, const double* theta,
                                std::vector<double> uniforms);

}  // namespace sanov

#endif
