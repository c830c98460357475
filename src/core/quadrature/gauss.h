// The nodes and weights of one panel, and the estimate of its error.
#ifndef SANOV_CORE_GAUSS_H
#define SANOV_CORE_GAUSS_H

#include <array>
#include <cstddef>
#include <vector>

namespace sanov {

struct GaussRule {
  std::vector<double> nodes;    // On [0, 1], in increasing order.
  std::vector<double> weights;  // They sum to one.
};

GaussRule gauss_legendre(int size);

constexpr std::size_t kPanelSize = 12;

// An interpolatory rule on [0, 1].
class PanelRule {
 public:
  static const PanelRule& gauss();

  // Sums over `count` evenly spaced points, from the ones nearest to Gauss's nodes.
  static PanelRule on_counts(double count);

  double node(std::size_t i) const { return nodes_[i]; }
  double weight(std::size_t i) const { return weights_[i]; }

  struct Error {
    double size;
    bool is_smooth;
    double ripple = 0;  // The size of the last coefficients, and so about that of interpolate()'s.
  };

  // From the masses at the nodes. Ripples below `noise`, as a share of their sum, do not count.
  Error error(const double* mass, double noise) const;

  // The mass for each unit of `share` there, by the polynomial through the nodes.
  double interpolate(const double* mass, double share) const;

 private:
  using Row = std::array<double, kPanelSize>;
  static constexpr std::size_t kPairs = 3;

  PanelRule(const Row& nodes, double count);

  Row nodes_;
  Row weights_{};
  Row barycentric_{};
  // Null rules: they give the interpolating polynomial's highest coefficients, highest first.
  std::array<Row, 2 * kPairs> null_{};
  double displacement_;  // How far the nodes may be from Gauss's, relative to their spacing.
};

}  // namespace sanov

#endif
