// A range that is divided where the integrand is not smooth. Each segment has a rule of its own,
// which can close in on a kink as it does on an end of the range.
#ifndef SANOV_CORE_SEGMENTS_H
#define SANOV_CORE_SEGMENTS_H

#include <cstddef>
#include <optional>
#include <vector>

#include "rule.h"

namespace sanov {

// Panels stop soon after this, so anything farther is as good as infinite.
constexpr double kFarOut = 1e299;

// A jump, a corner or a pole, within `radius` of `x`.
struct Kink {
  double x;
  double radius;
};

class Segments {
 public:
  struct Piece {
    Panel place;
    const PanelRule* rule;  // Null where every count is a node.
    std::size_t first;      // Its nodes.
    std::size_t count;
    std::size_t segment;
    std::optional<Side> closed;  // The end of its segment on which it has closed in.
  };

  Segments(Interval range, bool is_whole, const std::vector<double>& landmarks);

  const std::vector<Piece>& pieces() const { return pieces_; }
  const std::vector<Kink>& kinks() const { return kinks_; }
  const std::vector<double>& points() const { return points_; }
  const std::vector<double>& weights() const { return weights_; }
  const Interval& range(std::size_t segment) const { return rules_[segment].panels().range(); }
  std::vector<double> breaks() const;

  // The part of a segment that is surely on its own side of the kinks.
  Interval interior(std::size_t segment) const;

  // Whether the panels of an infinite side go as far as doubles do.
  bool is_spent(Side side) const;

  bool divide_at(Kink kink);

  // Makes the panels about as narrow as `stretch` there.
  bool resolve(Interval stretch);

  // As in Rule.
  void set_level(int level);
  double error(const double* mass, double noise);
  bool refine(double tolerance);
  bool refine_around(const std::vector<std::size_t>& nodes);

 private:
  std::size_t segment_of(double x) const;
  bool gather(bool changed);

  std::vector<Rule> rules_;
  std::vector<Kink> kinks_;  // Between them.
  std::vector<Piece> pieces_;
  std::vector<double> points_;
  std::vector<double> weights_;
};

}  // namespace sanov

#endif
