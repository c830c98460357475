#include "shape.h"

#include <algorithm>
#include <array>
#include <utility>

#include "marginals.h"
#include "seed.h"
#include "surface.h"

namespace sanov {

using namespace integration;

namespace {

Reals quantiles_of_draws(const Shape& shape, Index axis, const Reals& probabilities) {
  std::vector<std::pair<double, Index>> order;
  for (Index i = 0; i < shape.draws.cols(); ++i) order.emplace_back(shape.draws(axis, i), i);
  std::sort(order.begin(), order.end());
  Reals below;
  double sum = 0;
  for (const auto& entry : order) below.push_back(sum += shape.weight[entry.second]);
  Reals quantiles;
  for (const double probability : probabilities) {
    const auto found = std::lower_bound(below.begin(), below.end() - 1, probability * sum);
    quantiles.push_back(order[found - below.begin()].first);
  }
  return quantiles;
}

// Inverts the distribution function of the outermost axis, takes the knot that stands for that
// place, and goes on along that knot's line.
class Transform {
 public:
  explicit Transform(const Shape& shape) : shape_(shape), nesting_(shape) {
    for (Index level = 0; level < length(shape.axes); ++level)
      marginals_.emplace_back(nesting_, level);
    for (const Index i : nesting_.outermost) outer_below_.push_back(total_ += nesting_.weight[i]);
    for (Index i = 0; i < length(shape.lattices); ++i) {
      double sum = 0;
      for (Index k = 0; k < shape.lattices[i].size; ++k) {
        below_.push_back(sum += nesting_.usable_weight(i, nesting_.first_knot[i] + k));
      }
    }
  }

  // Takes uniforms by level to logits by level, and returns the row.
  Index operator()(std::array<double, kMostLevels>& x) const {
    const double wanted = x[0] * total_;
    const Index rank = std::lower_bound(outer_below_.begin(), outer_below_.end() - 1, wanted) -
                       outer_below_.begin();
    const Index lattice = nesting_.outermost[rank];
    descend(lattice, 0, 1 - (outer_below_[rank] - wanted) / nesting_.weight[lattice], x);
    return shape_.lattices[lattice].row;
  }

 private:
  void descend(Index lattice, Index level, double probability,
               std::array<double, kMostLevels>& x) const {
    probability = std::clamp(probability, kAgreement, 1 - kAgreement);
    x[level] = marginals_[level].within(lattice).quantile(probability);
    if (level + 1 == length(marginals_)) return;

    const auto first = below_.begin() + nesting_.first_knot[lattice];
    const auto last = first + shape_.lattices[lattice].size - 1;
    const Index knot = std::lower_bound(first, last, probability * *last) - below_.begin();
    double wanted = x[level + 1] * nesting_.usable_weight(lattice, knot);
    Index inner = nesting_.first_inner[knot];
    for (; nesting_.next[inner] >= 0 && wanted > nesting_.weight[inner];
         inner = nesting_.next[inner]) {
      wanted -= nesting_.weight[inner];
    }
    descend(inner, level + 1, wanted / nesting_.weight[inner], x);
    const double t = shape_.lattices[lattice].stretch.t(x[level]);
    for (Index deeper = level + 1; deeper < length(marginals_); ++deeper) {
      const Distribution::Part part = marginals_[deeper].moved(inner, t);
      x[deeper] = part.shift + part.factor * x[deeper];
    }
  }

  const Shape& shape_;
  Nesting nesting_;
  std::vector<Marginals> marginals_;
  Reals outer_below_;
  Reals below_;
  double total_ = 0;
};

}  // namespace

Reals marginal_quantiles(const Shape& shape, Index axis, const Reals& probabilities) {
  if (shape.lattices.empty()) return quantiles_of_draws(shape, axis, probabilities);
  const Nesting nesting(shape);
  const Index level = std::find(shape.axes.begin(), shape.axes.end(), axis) - shape.axes.begin();
  const Distribution distribution = Marginals(nesting, level).overall();
  Reals quantiles = probabilities;
  for (double& x : quantiles) x = from_logit(distribution.quantile(x));
  return quantiles;
}

Points transform_uniforms(const Shape& shape, const Matrix& uniforms) {
  const Transform transform(shape);
  const Index levels = length(shape.axes);
  Points points{Matrix(levels, uniforms.cols()), {}};
  std::array<double, kMostLevels> x{};
  for (Index i = 0; i < uniforms.cols(); ++i) {
    // The last coordinate of even points is the most even, and so goes to the outermost axis.
    for (Index level = 0; level < levels; ++level) x[level] = uniforms(levels - 1 - level, i);
    points.row.push_back(transform(x));
    for (Index level = 0; level < levels; ++level)
      points.u(shape.axes[level], i) = from_logit(x[level]);
  }
  return points;
}

}  // namespace sanov
