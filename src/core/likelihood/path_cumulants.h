// The cumulant function of a chain's sums over finite paths. With T = P * exp(multipliers . h), it
// is the sum over the sequences of log T^steps [start, finish]. States that a path cannot reach in
// time, or leave, drop out by themselves.
#ifndef SANOV_CORE_PATH_CUMULANTS_H
#define SANOV_CORE_PATH_CUMULANTS_H

#include <vector>

#include "../projection/face.h"

namespace sanov {

// The function's value and its two derivatives, which are moments of the sums under the tilt.
struct PathMoments {
  double log_total = 0;
  Vector mean;
  Matrix covariance;
};

class PathCumulants {
 public:
  PathCumulants(const Face& face, const std::vector<Path>& paths);

  // False for a chain with both very many steps and very many states.
  bool is_affordable() const { return is_affordable_; }

  // `log_weights` is log T by cell, and `features` has a row for each cell.
  PathMoments operator()(const Vector& log_weights, const Eigen::Ref<const Matrix>& features,
                         Monitor& monitor) const;

 private:
  template <int kSize>
  class Recursion;

  // A row counts from `first` to `last` steps before a finish. Otherwise no path can be there.
  struct Window {
    Index row;
    Index first;
    Index last;
  };

  struct Finish {
    std::vector<Path> paths;      // The shortest first.
    std::vector<Window> windows;  // The earliest first.
  };

  const Network& network_;
  std::vector<Finish> finishes_;
  Index most_steps_ = 0;  // Beyond these, squaring the matrix is cheaper than stepping.
  bool is_affordable_ = false;
};

}  // namespace sanov

#endif
