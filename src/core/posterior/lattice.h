// The trapezoid rule around one peak of a line. Its nodes start evenly spaced in a stretched
// coordinate, where a smooth density needs about a dozen. They are added outwards while the tails
// hold mass, and between others wherever the log density cannot be interpolated.
#ifndef SANOV_CORE_LATTICE_H
#define SANOV_CORE_LATTICE_H

#include <array>
#include <vector>

#include "peaks.h"

namespace sanov::integration {

// A point of a line. Its value is a log density on the logits, integrated over any inner axes.
struct Node {
  double z;
  double log_width;  // Roughly, of the part of the line that it stands for.
  double value = -kInfinity;
  double noise = 0;  // The error of the density's own values.
  double error = 0;  // That of the inner integrals.
  // Of its inner line.
  bool is_empty = false;
  bool has_cliff = false;
  Index source = -1;
  Index failure = -1;  // The unverified evaluation that left it without a value.
};

struct Accuracy {
  double step;
  double log_step;
  // As shares of the whole posterior: the error of one interval, at first and at most, and the mass
  // beyond one end.
  double interval;
  double rough_interval;
  double tail;
  // Nodes are cheap to guess on the innermost axis; on others each must learn from its neighbours.
  bool is_innermost;
  double log_whole;  // The mass that the line would need to be the whole posterior.
};

class Lattice {
 public:
  struct Knot {
    double t;
    double log_slope;
    Index node;
    double gap;  // To its neighbours, when its value was found.
  };

  // It covers the logits between the `bounds`, and adds its first nodes to `nodes`, of which the
  // first `probes` were used to find the peak. If `reuses_probes`, they are three of its own.
  Lattice(const Peak& peak, std::array<double, 2> bounds, const Accuracy& accuracy,
          std::vector<Node>& nodes, Index probes, bool reuses_probes);

  // Once the nodes have their values: adds more, or returns false if they will do.
  bool improve(std::vector<Node>& nodes);

  // Whether it has met a cliff, or a second peak.
  bool has_cliff() const { return has_cliff_; }
  bool has_second_peak() const { return has_second_peak_; }

  // These are final once improve() is false. Shares of the mass go by knot.
  const Stretch& stretch() const { return stretch_; }
  const std::vector<Knot>& knots() const { return knots_; }
  const Reals& shares() const { return shares_; }
  double log_mass() const { return top_ + std::log(mass_); }
  double error() const { return error_ / mass_; }
  Index failure() const { return failure_; }

 private:
  Knot add_node(double t, double gap, std::vector<Node>& nodes) const;
  void measure(const std::vector<Node>& nodes);
  Index steps_outward(int side, const std::vector<Node>& nodes);
  Reals interval_errors(const std::vector<Node>& nodes) const;
  double interpolated_mass() const;
  bool split(const Reals& errors, std::vector<Node>& nodes);
  void finish(const std::vector<Node>& nodes);

  Stretch stretch_;
  std::array<double, 2> bounds_;  // In t.
  Accuracy accuracy_;
  std::vector<Knot> knots_;
  // The probes in its range that are not knots, with t for z. The result must agree with them.
  std::vector<Probe> witnesses_;

  // By knot. Densities, masses and errors are in units of exp(top_).
  Reals t_;
  Reals log_density_;
  Reals density_;
  Reals shares_;
  double top_ = 0;
  double mass_ = 0;
  double whole_ = 0;
  double error_ = 0;
  Index failure_ = -1;
  bool is_refined_ = false;
  bool has_cliff_ = false;
  bool has_second_peak_ = false;
};

// The weights of a rule that is exact for cubics at any increasing places, and is the trapezoid
// rule where they are even. They are positive if neighbouring gaps differ by no more than 2.5
// times.
Reals quadrature_weights(const Reals& t);

}  // namespace sanov::integration

#endif
