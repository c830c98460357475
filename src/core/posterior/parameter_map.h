// From a row of a model's grid and a point of the unit box to the parameters that its terms take.
#ifndef SANOV_CORE_PARAMETER_MAP_H
#define SANOV_CORE_PARAMETER_MAP_H

#include <algorithm>
#include <cmath>
#include <vector>

#include "../kernel/base.h"

namespace sanov {

// The range of a continuous parameter, which is uniform on it or on its logarithm.
class ParameterRange {
 public:
  ParameterRange(Index parameter, double lower, double upper, bool is_log)
      : parameter_(parameter),
        lower_(lower),
        upper_(upper),
        is_log_(is_log),
        start_(scaled(lower)),
        length_(scaled(upper) - start_) {}

  Index parameter() const { return parameter_; }

  double value(double position) const {
    const double along = start_ + position * length_;
    return std::clamp(is_log_ ? std::exp(along) : along, lower_, upper_);
  }

  double position(double value) const {
    return (scaled(std::clamp(value, lower_, upper_)) - start_) / length_;
  }

 private:
  double scaled(double value) const { return is_log_ ? std::log(value) : value; }

  Index parameter_;
  double lower_;
  double upper_;
  bool is_log_;
  double start_;
  double length_;
};

struct ParameterMap {
  Matrix rows;  // A column of parameters for each row of the grid, of which the ranges set some.
  std::vector<ParameterRange> ranges;

  Vector theta(const double* u, Index row) const {
    Vector result(rows.rows());
    write_theta(u, row, result.data());
    return result;
  }

  void write_theta(const double* u, Index row, double* out) const {
    std::copy_n(rows.col(row).data(), rows.rows(), out);
    for (const ParameterRange& range : ranges) out[range.parameter()] = range.value(*u++);
  }
};

}  // namespace sanov

#endif
