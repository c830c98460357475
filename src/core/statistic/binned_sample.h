// What counts in bins say of a sample's order statistics. Ranks count from 1.
#ifndef SANOV_CORE_BINNED_SAMPLE_H
#define SANOV_CORE_BINNED_SAMPLE_H

#include <algorithm>
#include <cmath>
#include <numeric>

#include "../kernel/base.h"

namespace sanov {

class BinnedSample {
 public:
  // The counts are scaled to add up to `n`. The ends must outlive it.
  BinnedSample(const VectorView& from, const VectorView& to, const VectorView& counts, double n)
      : from_(from), to_(to), below_(counts.size() + 1), n_(n) {
    std::partial_sum(counts.data(), counts.data() + counts.size(), below_.begin() + 1);
    const double scale = n / below_.back();
    for (double& each : below_) each *= scale;
  }

  double least(double rank) const { return rank < 1 ? -kInfinity : from_[bin(rank)]; }

  double greatest(double rank) const {
    if (rank > n_) return kInfinity;
    return to_[bin(rank)];
  }

  // A fractional rank lies between two values, as in R's quantiles of type 7.
  double estimate(double rank) const {
    const double whole = std::floor(rank);
    const double value = spread_evenly(whole);
    return rank == whole ? value : value + (rank - whole) * (spread_evenly(whole + 1) - value);
  }

 private:
  Index bin(double rank) const {
    return std::lower_bound(below_.begin() + 1, below_.end() - 1, rank - 0.5) - below_.begin() - 1;
  }

  double spread_evenly(double rank) const {
    const Index i = bin(rank);
    return from_[i] + (to_[i] - from_[i]) * (rank - 0.5 - below_[i]) / (below_[i + 1] - below_[i]);
  }

  VectorView from_;
  VectorView to_;
  std::vector<double> below_;
  double n_;
};

}  // namespace sanov

#endif
