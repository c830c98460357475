// Quadrature over the next value of a chain, with a row of panels for each of several last values.
// The nodes follow the noise: a panel is even in asinh((to - centre) / (2 * scale)), so a few serve
// both the bulk and a heavy tail, however far out the row is.
#ifndef SANOV_CORE_ROWS_H
#define SANOV_CORE_ROWS_H

#include <functional>

#include "../family/transition.h"

namespace sanov::chain {

// Rows are many and need few digits, so their panels are smaller than those of a line.
constexpr std::size_t kRowPanelSize = 8;

// The likely error of the sum of one panel's `masses`.
double panel_error(const double* masses);

// Into how many pieces to divide each panel, so that the sum of their `errors` falls below
// `tolerance`. Empty if it is there already.
std::vector<int> pieces_for(const Doubles& errors, double tolerance);

class Rows {
 public:
  struct Panel {
    std::size_t row;
    double start;  // On the scale of asinh.
    double end;
    bool is_new;  // The last split() made it.
  };

  // Adds to `places` where the row of `from` must break. The row reaches all of them.
  using Breaks = std::function<void(double from, Doubles& places)>;

  // `transition` and `theta` must outlive it.
  Rows(const Transition& transition, const double* theta, Doubles from, std::vector<Spread> spreads,
       const Breaks& breaks);

  const std::vector<Panel>& panels() const { return panels_; }  // Row after row.
  const Doubles& from() const { return from_; }
  const std::vector<Spread>& spreads() const { return spreads_; }
  const Doubles& to() const { return to_; }

  // Each row's sum of the kernel, and each node's share of that.
  const Doubles& log_totals() const { return log_totals_; }
  const Doubles& log_shares() const { return log_shares_; }
  const Doubles& shares() const { return shares_; }

  // The likely error of each panel's share, for rows that were given no breaks.
  Doubles total_errors() const;

  // False if the precision of doubles lets none of them be divided. Otherwise `pieces` is left as
  // it was carried out.
  bool split(std::vector<int>& pieces);

 private:
  double position(std::size_t row, double to) const;
  void lay_row(std::size_t row, Reach reach, const Doubles& places);
  void evaluate_new();
  void normalise();

  const Transition* transition_;
  const double* theta_;
  Doubles from_;
  std::vector<Spread> spreads_;
  std::vector<Panel> panels_;
  Doubles to_;
  Doubles log_masses_;
  Doubles log_totals_;
  Doubles log_shares_;
  Doubles shares_;
};

}  // namespace sanov::chain

#endif
