// A posterior between its nodes, which are too few for quantiles, plots and simulation.
#ifndef SANOV_CORE_SHAPE_H
#define SANOV_CORE_SHAPE_H

#include <vector>

#include "density.h"

namespace sanov {

// Plain data, so that a fit can store it.
struct Shape {
  Index dimension = 0;
};

// Quantiles of one coordinate of the unit box.
std::vector<double> marginal_quantiles(const Shape& shape, Index axis,
                                       const std::vector<double>& probabilities);

}  // namespace sanov

#endif
