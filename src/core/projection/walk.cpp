#include "walk.h"

#include <algorithm>
#include <numeric>

namespace sanov {
namespace {

class Snake {
 public:
  explicit Snake(const MatrixView& coordinates)
      : coordinates_(coordinates),
        axes_(coordinates.cols()),
        backwards_(coordinates.cols()),
        walk_{Indices(coordinates.rows()), Mask(coordinates.rows())} {
    std::iota(walk_.order.begin(), walk_.order.end(), 0);
    std::iota(axes_.begin(), axes_.end(), 0);
    if (length(axes_) < 2) return;
    Indices distinct;
    for (const Index axis : axes_) {
      std::vector<double> values(coordinates.col(axis).data(),
                                 coordinates.col(axis).data() + coordinates.rows());
      std::sort(values.begin(), values.end());
      distinct.push_back(std::unique(values.begin(), values.end()) - values.begin());
    }
    std::stable_sort(axes_.begin(), axes_.end(),
                     [&](Index a, Index b) { return distinct[a] < distinct[b]; });
  }

  Walk run() {
    if (!axes_.empty() && !walk_.order.empty()) arrange(0, length(walk_.order), 0);
    return walk_;
  }

 private:
  void arrange(Index begin, Index end, Index level) {
    const auto value = coordinates_.col(axes_[level]);
    const double sign = backwards_[level] != 0 ? -1 : 1;
    backwards_[level] ^= 1U;
    std::stable_sort(walk_.order.begin() + begin, walk_.order.begin() + end,
                     [&](Index a, Index b) { return sign * value[a] < sign * value[b]; });
    walk_.turns[begin] = 1;
    if (level + 1 == length(axes_)) return;
    for (Index first = begin, last = begin; first < end; first = last) {
      const double shared = value[walk_.order[first]];
      while (last < end && value[walk_.order[last]] == shared) ++last;
      arrange(first, last, level + 1);
    }
  }

  const MatrixView& coordinates_;
  Indices axes_;
  Mask backwards_;
  Walk walk_;
};

}  // namespace

Walk plan_walk(const MatrixView& coordinates) { return Snake(coordinates).run(); }

void Trail::record(const Vector& solution, bool turned) {
  known_ = turned ? 1 : std::min(known_ + 1, kDepth);
  for (Index i = 0; i < solution.size(); ++i) {
    double difference = solution[i];
    for (Index degree = 0; degree < known_; ++degree) {
      const double earlier = degree + 1 < known_ ? differences_(i, degree) : 0;
      differences_(i, degree) = difference;
      difference -= earlier;
    }
  }
}

void Trail::guess(Vector& next, bool turning) const {
  // Each difference is the error that one degree less made last time.
  Index degree = 0;
  double smallest = kInfinity;
  for (Index j = 1; j < known_ && !turning; ++j) {
    const double error = differences_.col(j).squaredNorm();
    if (error < smallest) degree = j;
    smallest = std::min(smallest, error);
  }
  if (degree == 1 && known_ > 2) degree = 0;
  next = differences_.leftCols(degree + 1).rowwise().sum();
}

}  // namespace sanov
