// D in closed form, where the share of every group of cells is known: bins and full types.
#ifndef SANOV_CORE_SHARES_H
#define SANOV_CORE_SHARES_H

#include "likelihood.h"

namespace sanov {

class Shares {
 public:
  // `group` is each cell's, or -1 for a share of zero. A chain's groups must be single cells.
  Shares(const Network& network, const Indices& group, const VectorView& share,
         const Mask& allowed);

  Outcome operator()(const Vector& log_p) const;

  double negative_entropy() const { return negative_entropy_; }

 private:
  Indices empty_cells_;
  Indices cells_;  // Those of the groups that occur, group by group.
  Indices group_start_{0};
  Vector share_;
  double negative_entropy_ = 0;
};

}  // namespace sanov

#endif
