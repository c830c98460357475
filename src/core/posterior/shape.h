// A posterior between its nodes, which are too few for quantiles, plots and simulation.
#ifndef SANOV_CORE_SHAPE_H
#define SANOV_CORE_SHAPE_H

#include <vector>

#include "density.h"
#include "stretch.h"

namespace sanov {

// Plain data, so that a fit can store it. It has either lattices or weighted draws.
struct Shape {
  // A run of consecutive knots around one peak of a line.
  struct Lattice {
    Index parent;  // The knot of an outer lattice that its line goes through, or else -1.
    Index row;
    integration::Stretch stretch;
    Index size;
  };

  Indices axes;                   // Of the box, for each level of the lines, the outermost first.
  std::vector<Lattice> lattices;  // Each after that of its parent.
  std::vector<double> t;
  std::vector<double> log_density;  // In t, up to a constant for each lattice.

  Matrix draws;  // In the box, a column for each.

  std::vector<double> weight;  // Of each knot or draw, as a share of the posterior.
};

// Quantiles of one coordinate of the unit box.
std::vector<double> marginal_quantiles(const Shape& shape, Index axis,
                                       const std::vector<double>& probabilities);

// For a shape with lattices: takes uniform points, a column for each, to points that follow the
// posterior. Evenly spread ones stay so.
Points transform_uniforms(const Shape& shape, const Matrix& uniforms);

}  // namespace sanov

#endif
