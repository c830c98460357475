// Tables with the same margins differ by cycles. A cycle passes through some rows, and in each adds
// to one cell what it takes from another.
#ifndef SANOV_CORE_CYCLE_SHIFTS_H
#define SANOV_CORE_CYCLE_SHIFTS_H

#include <vector>

#include "../kernel/base.h"

namespace sanov {

struct Swap {
  Index row;
  Index gains;
  Index loses;
};

using Cycle = std::vector<Swap>;

// The distribution of how far one table is shifted along a cycle, given all else. For two rows it
// is Fisher's noncentral hypergeometric.
class CycleShifts {
 public:
  // The log of the sum over the shifts of odds^shift / (the factorials of the cycle's cells).
  // `log_factorials` must reach the largest count of a row.
  double log_total(const Cycle& cycle, const Index* table, double log_odds, double odds,
                   const Vector& log_factorials);

  // A shift from the distribution that was last summed.
  Index draw(double uniform) const;

  Index terms() const { return length(weights_); }

 private:
  Index mode_ = 0;
  Index above_ = 0;              // How many shifts above the mode have weights.
  std::vector<double> weights_;  // Of the mode, those above it, and those below.
  double total_ = 0;
};

}  // namespace sanov

#endif
