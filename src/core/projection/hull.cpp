#include "hull.h"

#include <algorithm>
#include <cmath>

#include "cone.h"

namespace sanov {
namespace {

using Where = Location::Side;

// A basis is dense, so its cost grows with the cube of the number of states.
constexpr Index kLargestDimension = 400;

// From this size on, it pays to try plain doubles first.
constexpr Index kLargeDimension = 10;

// A relative size that is certainly not rounding error.
constexpr double kClear = 1e-10;

// Maximises `depth` in: target = depth * interior + a non-negative sum of generators.
template <typename Real>
class Ray {
  using RealVector = Eigen::Matrix<Real, Eigen::Dynamic, 1>;
  using RealMatrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

 public:
  Ray(const Face& face, const Cone& cone)
      : face_(face),
        cone_(cone),
        size_(cone.dimension()),
        stride_(1 + cone.generators() / (128 + 4 * size_)),
        basis_(RealMatrix::Identity(size_, size_)),
        inverse_(basis_),
        amounts_(cone.target().template cast<Real>()) {}

  Location run(Monitor& monitor) {
    if (!start()) return {Where::kUnknown};
    for (Index iteration = 0; iteration < 1000 + 100 * size_; ++iteration) {
      monitor.checkpoint();
      read_normal(ray_);
      if (depth() > kClear && depth() > depth_error()) return {Where::kInside};
      Index entering = steepest();
      if (entering < 0) {
        refine();
        if (depth() > depth_error()) return {Where::kInside};
        entering = steepest();
      }
      if (entering < 0) return facet();
      const RealVector column = generator(entering);
      const RealVector direction = in_basis(column);
      const Index leaving = first_to_vanish(column, direction);
      if (leaving < 0) return {Where::kInside};
      exchange(leaving, column, direction);
    }
    return {Where::kUnknown};
  }

  // After run() has said inside: whether rounding in the basis could not have made it say so.
  bool is_clearly_inside() {
    refine();
    const RealVector terms = basis_.cwiseAbs() * amounts_.cwiseAbs();
    const RealVector residual = cone_.target().template cast<Real>() - basis_ * amounts_;
    const RealVector error = inverse_.cwiseAbs() * (residual.cwiseAbs() + kRounding * terms);
    return depth() > std::max(kClear, depth_error()) &&
           depth() > 1e3 * (error - amounts_).maxCoeff();
  }

 private:
  struct Height {
    double value = 0;  // Of a generator above the current facet.
    double terms = 0;  // The sum of the sizes of its terms.
    double error = 0;
  };

  double depth() const { return static_cast<double>(amounts_[ray_]); }

  RealVector generator(Index index) const {
    RealVector column = RealVector::Zero(size_);
    cone_.for_each_entry(index, [&](Index i, double value) { column[i] = value; });
    return column;
  }

  RealVector in_basis(const RealVector& column) const {
    RealVector result = RealVector::Zero(size_);
    for (Index i = 0; i < size_; ++i) {
      if (column[i] != 0) result += column[i] * inverse_.col(i);
    }
    return result;
  }

  void exchange(Index position, const RealVector& column, const RealVector& direction) {
    basis_.col(position) = column;
    inverse_.row(position) /= direction[position];
    amounts_[position] /= direction[position];
    for (Index i = 0; i < size_; ++i) {
      if (i == position || direction[i] == 0) continue;
      inverse_.row(i) -= direction[i] * inverse_.row(position);
      amounts_[i] -= direction[i] * amounts_[position];
    }
  }

  // Until refine() says better, any entry may be off by a share of the largest.
  void read_normal(Index position) {
    normal_ = inverse_.row(position).template cast<double>();
    doubt_.resize(0);
    normal_error_.setConstant(size_, kClear * normal_.cwiseAbs().maxCoeff());
  }

  void refine() {
    const auto residual = [&] {
      return RealVector(RealVector::Unit(size_, ray_) - (inverse_.row(ray_) * basis_).transpose());
    };
    inverse_.row(ray_) += (residual().transpose() * inverse_).eval();
    amounts_ += inverse_ * (cone_.target().template cast<Real>() - basis_ * amounts_).eval();
    normal_ = inverse_.row(ray_).template cast<double>();
    doubt_ = 2 * residual().cwiseAbs() +
             kRounding * (inverse_.row(ray_).cwiseAbs() * basis_.cwiseAbs()).transpose();
    normal_error_ = (doubt_.transpose() * inverse_.cwiseAbs()).template cast<double>();
  }

  // The error is made exact only for a value below `matters_below`.
  Height height(Index index, double matters_below = kInfinity) const {
    Height height;
    cone_.for_each_entry(index, [&](Index i, double value) {
      height.value += normal_[i] * value;
      height.terms += std::abs(normal_[i] * value);
      height.error += normal_error_[i] * std::abs(value);
    });
    const double own = kRounding * height.terms;
    // The quick bound squares the basis's condition, so do better wherever it would decide.
    if (doubt_.size() > 0 && height.value < matters_below && std::abs(height.value) > own &&
        std::abs(height.value) <= own + height.error) {
      height.error = static_cast<double>(doubt_.dot(in_basis(generator(index)).cwiseAbs()));
    }
    height.error += own;
    return height;
  }

  double centre_error() const { return kRounding * normal_.cwiseAbs().dot(cone_.centre()); }

  double depth_error() const {
    const Vector target = cone_.target().cwiseAbs();
    const Vector terms = (basis_.cwiseAbs() * amounts_.cwiseAbs()).template cast<double>() + target;
    return kRounding * normal_.cwiseAbs().dot(terms) + centre_error() +
           (doubt_.size() > 0 ? static_cast<double>(doubt_.dot(amounts_.cwiseAbs()))
                              : normal_error_.dot(target));
  }

  // The generator with the highest score, or -1 if none is positive. It looks at a spread of the
  // generators at a time, and stops early once the best so far is `enough`.
  template <typename Score>
  Index best_by(double enough, Score score) {
    Index best = -1;
    double best_score = 0;
    for (Index pass = 0; pass < stride_ && best_score <= enough; ++pass) {
      offset_ = (offset_ + 1) % stride_;
      for (Index index = offset_; index < cone_.generators(); index += stride_) {
        const double value = score(height(index, -best_score));
        if (value > best_score) best = index;
        best_score = std::max(best_score, value);
      }
    }
    return best;
  }

  Index steepest() {
    return best_by(0, [](const Height& h) { return h.value < -h.error ? -h.value : 0; });
  }

  // Takes any independent generators as the basis, and a blend of them as the interior point.
  bool start() {
    for (Index position = size_ - 1; position >= 0; --position) {
      read_normal(position);
      const Index chosen = best_by(1e-3 * normal_.cwiseAbs().maxCoeff(),
                                   [](const Height& h) { return std::abs(h.value); });
      if (chosen < 0) return false;
      const RealVector column = generator(chosen);
      exchange(position, column, in_basis(column));
    }
    // Irregular weights keep the ray off the hull's edges, where the method could stall.
    RealVector weights(size_);
    for (Index i = 0; i < size_; ++i) weights[i] = 2 + std::sin(static_cast<double>(i * i + 1));
    amounts_.cwiseQuotient(weights).minCoeff(&ray_);
    exchange(ray_, basis_ * weights, weights);
    return true;
  }

  // The ratio test. Among near ties it takes the largest pivot, which is the most accurate.
  Index first_to_vanish(const RealVector& column, const RealVector& direction) const {
    RealVector terms = RealVector::Zero(size_);
    for (Index i = 0; i < size_; ++i) {
      if (column[i] != 0) terms += std::abs(column[i]) * inverse_.col(i).cwiseAbs();
    }
    const Real floor = 64 * std::numeric_limits<Real>::epsilon() * direction.cwiseAbs().maxCoeff();
    Index leaving = -1;
    Real shortest = std::numeric_limits<Real>::infinity();
    for (Index i = 0; i < size_; ++i) {
      if (i == ray_ || direction[i] <= std::max(kRounding * terms[i], floor * negligible(i)))
        continue;
      const Real step = std::max<Real>(amounts_[i], 0) / direction[i];
      if (step < shortest || (step == shortest && direction[i] > direction[leaving])) {
        leaving = i;
        shortest = step;
      }
    }
    return leaving;
  }

  // On a network, amounts and directions that should be zero come out as rounding error together.
  Real negligible(Index position) const {
    return face_.network.nodes > 1 || amounts_[position] <= 0 ? 1e3 : 0;
  }

  Location facet() {
    Location location{Where::kOnFacet, Mask(face_.size()), Vector::Zero(face_.width()),
                      Vector::Zero(face_.width())};
    const double offset = 2 * centre_error() + std::min(std::abs(depth()), depth_error());
    double next_layer = kInfinity;
    for (Index index = 0; index < cone_.generators(); ++index) {
      const Height h = height(index);
      const bool is_cell = index < face_.size();
      if (h.value <= h.error + (is_cell ? offset : 0)) {
        if (is_cell) location.on_facet[index] = 1;
        continue;
      }
      next_layer = std::min(next_layer, h.value);
      if (is_cell) continue;
      const Cone::Bound& bound = cone_.bounds()[cone_.slack_coordinate(index)];
      location.tight[bound.column] = bound.side;
    }
    for (Index i = 0; i < length(cone_.bounds()); ++i) {
      const bool matters = std::abs(normal_[i]) > normal_error_[i];
      if (matters) location.normal[cone_.bounds()[i].column] += normal_[i];
    }
    // A true sketch must never be refused, so a miss by a small part of the spacing still counts.
    if (depth() < -depth_error() - kClear * std::min(next_layer, 1.0))
      location.side = Where::kOutside;
    return location;
  }

  const Face& face_;
  const Cone& cone_;
  Index size_;
  Index stride_;
  Index offset_ = 0;
  Index ray_ = 0;  // The position in the basis that holds the interior point.
  RealMatrix basis_;
  RealMatrix inverse_;
  RealVector amounts_;
  Vector normal_;
  Vector normal_error_;
  RealVector doubt_;  // After refine(): how far each member of the basis may be off the facet.
};

}  // namespace

Location locate_target(const Face& face, Monitor& monitor) {
  if (face.has_tied_parts()) return {Where::kUnknown};
  const Cone cone(face);
  if (cone.dimension() - length(cone.bounds()) > kLargestDimension) return {Where::kUnknown};
  if (cone.dimension() >= kLargeDimension) {
    Ray<double> quick(face, cone);
    if (quick.run(monitor).side == Where::kInside && quick.is_clearly_inside())
      return {Where::kInside};
  }
  // The extra digits keep the method's own error below that of the data.
  return Ray<long double>(face, cone).run(monitor);
}

}  // namespace sanov
