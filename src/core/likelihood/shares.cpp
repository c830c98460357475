#include "shares.h"

#include <algorithm>
#include <cmath>

#include "../statistic/type.h"

namespace sanov {

Shares::Shares(const Network& network, const Indices& group, const VectorView& share,
               const Mask& allowed) {
  std::vector<Indices> members(share.size());
  Indices group_row(share.size());
  network.for_each_cell([&](Index cell, Index row, Index, Index) {
    if (allowed[cell] == 0) return;
    const bool occurs = group[cell] >= 0 && share[group[cell]] > 0;
    (occurs ? members[group[cell]] : empty_cells_).push_back(cell);
    if (occurs) group_row[group[cell]] = row;
  });
  Indices rows;
  share_.resize((share.array() > 0).count());
  for (Index g = 0; g < share.size(); ++g) {
    if (!(share[g] > 0)) continue;
    share_[length(rows)] = share[g];
    rows.push_back(group_row[g]);
    cells_.insert(cells_.end(), members[g].begin(), members[g].end());
    group_start_.push_back(length(cells_));
  }
  negative_entropy_ = relative_entropy(share_, Vector::Zero(share_.size()), rows);
}

Outcome Shares::operator()(const Vector& log_p) const {
  Vector grouped(length(cells_));
  for (Index i = 0; i < grouped.size(); ++i) grouped[i] = log_p[cells_[i]];
  Vector log_share(share_.size());
  for (Index g = 0; g < share_.size(); ++g) {
    const Index start = group_start_[g];
    const Index size = group_start_[g + 1] - start;
    log_share[g] = size == 1 ? grouped[start] : kernel().log_sum_exp(grouped.data() + start, size);
  }
  const double divergence = negative_entropy_ - share_.dot(log_share);
  if (!std::isfinite(divergence)) return {Status::kInfeasible};
  const bool on_face = std::any_of(empty_cells_.begin(), empty_cells_.end(),
                                   [&](Index cell) { return log_p[cell] > -kInfinity; });
  return {on_face ? Status::kBoundary : Status::kOptimal, std::max(divergence, 0.0)};
}

}  // namespace sanov
