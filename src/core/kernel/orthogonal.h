#ifndef SANOV_CORE_ORTHOGONAL_H
#define SANOV_CORE_ORTHOGONAL_H

#include "base.h"

namespace sanov {

// One step of Gram-Schmidt, twice over so that it holds for nearly dependent columns. Takes out of
// `column` its parts along the orthonormal `basis`, and returns their sizes.
inline Vector remove_overlap(const Eigen::Ref<const Matrix>& basis, Eigen::Ref<Vector> column) {
  Vector overlap = Vector::Zero(basis.cols());
  for (int pass = 0; pass < 2; ++pass) {
    for (Index i = 0; i < basis.cols(); ++i) {
      const double part = basis.col(i).dot(column);
      column -= part * basis.col(i);
      overlap[i] += part;
    }
  }
  return overlap;
}

}  // namespace sanov

#endif
