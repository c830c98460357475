// From a row of a model's grid and a point of the unit box to the parameters that its terms take.
#ifndef SANOV_CORE_PARAMETER_MAP_H
#define SANOV_CORE_PARAMETER_MAP_H

#include <algorithm>
#include <vector>

#include "range.h"

namespace sanov {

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
    for (const ParameterRange& range : ranges) out[range.parameter] = range.value(*u++);
  }
};

}  // namespace sanov

#endif
