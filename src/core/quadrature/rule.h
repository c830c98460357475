// The adaptive rule on a line or on the counts. A caller evaluates its integrand at the points,
// asks for the error, and refines until that is small enough.
#ifndef SANOV_CORE_RULE_H
#define SANOV_CORE_RULE_H

#include <memory>
#include <vector>

#include "gauss.h"
#include "panels.h"

namespace sanov {

class Rule {
 public:
  // The part of a panel that has one rule.
  struct Piece {
    Panel place;
    std::size_t panel;
    std::size_t first;                      // Its first node.
    const PanelRule* rule;                  // Null where every count is a node.
    std::shared_ptr<const PanelRule> kept;  // Owns `rule`, unless that is Gauss's.
  };

  // Each level halves every panel. `panels` must not be empty.
  explicit Rule(Panels panels, int level = 0);

  const Panels& panels() const { return panels_; }
  const std::vector<Piece>& pieces() const { return pieces_; }
  const std::vector<double>& points() const { return points_; }  // In increasing order.
  const std::vector<double>& weights() const { return weights_; }

  void set_level(int level);

  // As Panels::resolve(). Like all that follow, it returns whether the points have changed.
  bool resolve(const std::vector<double>& landmarks, double slack);

  // For breaks and limits that move with a parameter. They hold only until the next call, and so do
  // not pile up. Nothing beyond `limits` gets a node.
  bool divide_at(std::vector<double> breaks, Interval limits = {});

  // The likely error of the sum of `mass`, which is the integrand times the weights, with what may
  // lie beyond the panels. `noise` is the integrand's relative rounding error.
  double error(const double* mass, double noise);

  // Spends nodes on the worst of the errors last found, so as to bring their sum below `tolerance`.
  bool refine(double tolerance);

  // Splits the panels that hold these points.
  bool split_around(const std::vector<std::size_t>& nodes);

  // Adds nodes around these points, and farther out if they are the outermost.
  bool refine_around(const std::vector<std::size_t>& nodes);

 private:
  bool is_open(Side side) const;
  const Piece& piece_of(std::size_t node) const;
  void lay();
  void lay_piece(const Panel& place, std::size_t panel);
  bool split_all(const std::vector<int>& pieces, const std::vector<Side>& extended);

  Panels panels_;
  int level_;
  std::vector<double> moving_;
  Interval limits_;
  std::vector<Piece> pieces_;
  std::vector<double> points_;
  std::vector<double> weights_;
  std::vector<PanelRule::Error> errors_;  // By panel.
  Interval beyond_{0, 0};                 // The mass that may lie beyond each edge.
};

}  // namespace sanov

#endif
