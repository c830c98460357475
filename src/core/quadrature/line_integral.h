// The integral of a function that is known only by its log, along one variable. The caller
// evaluates it at the wanted points, round after round, so that many lines can share one call.
//
// Nodes can miss a narrow peak or a jump beside a break. So the result stands only once the
// polynomials through the nodes agree with every other value seen, among them those at the probes.
#ifndef SANOV_CORE_LINE_INTEGRAL_H
#define SANOV_CORE_LINE_INTEGRAL_H

#include <cstddef>
#include <optional>
#include <vector>

#include "kink_search.h"
#include "segments.h"

namespace sanov {

struct Line {
  Interval range;
  bool is_whole = false;
  double tolerance = 0;  // Relative.
  int sections = 0;      // Of each round of a search for a kink: more of them take fewer rounds.
};

struct LineStart {
  std::optional<Segments> segments;  // If there are none, the values at the probes place them.
  std::vector<double> probes;
  // With a larger error than this in the first round, the start is abandoned.
  double patience = std::numeric_limits<double>::infinity();
};

class LineIntegral {
 public:
  LineIntegral(const Line& line, LineStart start);

  // In increasing order. There are none once the integral is known.
  const std::vector<double>& wanted() const { return wanted_; }

  // NaN and +Inf count as zero, as a formula may overflow far from its mass.
  void supply(const double* log_values);

  bool is_abandoned() const { return is_abandoned_; }
  bool has_met_no_number() const { return has_met_no_number_; }
  double log_total() const { return log_total_; }  // +Inf if it diverges.
  double error() const { return error_; }          // Relative.

  const Segments& segments() const { return *segments_; }
  const std::vector<double>& shares() const { return shares_; }  // Of the total, at each node.
  double log_value(double x) const;                              // At a point that was wanted.

 private:
  // Around a point whose value the nodes do not account for.
  struct Surprise {
    Interval stretch;
    const Segments::Piece* piece;  // Null beyond the panels.
  };

  void want(std::vector<double> points);
  void want_nodes(std::vector<double> others = {});
  void step();
  void weigh();
  void weigh_remainder(const Segments::Piece& piece, Side side);
  std::vector<double> remainder_points(const Segments::Piece& piece, Side side) const;
  std::vector<Surprise> surprises() const;
  bool is_last_of_spent(const Segments::Piece& piece) const;
  Interval inside(const Segments::Piece& piece) const;
  bool has_stalled();
  void plan_searches();
  void begin_search(const Segments::Piece& piece);
  void search();
  void improve();

  Line line_;
  std::optional<Segments> segments_;
  std::vector<double> probes_;
  double patience_;

  std::vector<double> wanted_;
  std::vector<double> points_;  // All that were seen, in increasing order.
  std::vector<double> values_;

  std::vector<double> shares_;
  double log_total_ = 0;
  double error_ = 0;
  double remainder_error_ = 0;  // The part that no refinement can lessen.
  double noise_ = 0;
  double last_error_ = std::numeric_limits<double>::infinity();
  int stalls_ = 0;
  int rounds_ = 0;

  std::vector<KinkSearch> searches_;
  std::vector<Interval> to_resolve_;
  bool is_done_ = false;
  bool is_abandoned_ = false;
  bool has_met_no_number_ = false;
};

}  // namespace sanov

#endif
