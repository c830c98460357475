// Divides a range into panels. One that spans several scales is even in the log of the distance
// from a pivot, so that a few of them reach a pole or cover a heavy tail.
#ifndef SANOV_CORE_PANELS_H
#define SANOV_CORE_PANELS_H

#include <cstddef>
#include <limits>
#include <vector>

#include "../family/family.h"

namespace sanov {

struct Interval {
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();

  double& operator[](Side side) { return side == Side::kLower ? lower : upper; }
  double operator[](Side side) const { return side == Side::kLower ? lower : upper; }
  bool holds(double x) const { return x > lower && x < upper; }
};

constexpr Side kSides[] = {Side::kLower, Side::kUpper};

constexpr double outward(Side side) { return side == Side::kLower ? -1 : 1; }

// This far from a pivot, a sum over counts is as good as an integral.
constexpr double kDenseCounts = 1e8;

struct Panel {
  double from;
  double to;
  double pivot = std::numeric_limits<double>::quiet_NaN();  // None, if the panel is linear.

  bool is_linear() const { return !(pivot < from || pivot > to); }
  double log_ratio() const;  // Of the two ends' distances from the pivot.
  double at(double share) const;
  double share_at(double x) const;  // The inverse of at().
  double width_at(double x) const;  // The derivative of at(), where it gives `x`.
};

// The panels reach a finite end of the range, and stop short of an infinite one. On the counts,
// every break lies halfway between two of them.
class Panels {
 public:
  Panels(Interval range, bool is_whole);

  const std::vector<Panel>& list() const { return panels_; }
  const Interval& range() const { return range_; }
  bool is_whole() const { return is_whole_; }
  double edge(Side side) const;

  // Adds those of the stretches between landmarks that are over `slack` times finer than the
  // panels there, and grades the panels around them. False if that changes nothing.
  bool resolve(const std::vector<double>& landmarks, double slack);

  // Makes `x` the end of a panel.
  void break_at(double x);

  // These return false where the precision or the range of doubles stops them.
  bool split(std::size_t index, int pieces);
  bool close_in(Side side);  // On a finite end, by a greater factor each time.
  bool extend(Side side);    // Towards an infinite end, likewise.

  // Whether close_in() can do no more.
  bool is_closed_in(Side side) const;

  // The nearest place to `x` that a break may take.
  double snap(double x) const;

 private:
  std::size_t find(double x) const;
  bool can_break(const Panel& panel, double x) const;
  void append_graded(Panel panel, double below, double above, std::vector<Panel>& out) const;
  void append_logarithmic(Panel panel, std::vector<Panel>& out) const;

  Interval range_;
  bool is_whole_;
  std::vector<Panel> panels_;
};

}  // namespace sanov

#endif
