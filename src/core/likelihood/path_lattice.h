// The lattice of a statistic whose components take evenly spaced values, as counts do.
#ifndef SANOV_CORE_PATH_LATTICE_H
#define SANOV_CORE_PATH_LATTICE_H

#include <optional>

#include "../projection/face.h"

namespace sanov {

using WholeMatrix = Eigen::Matrix<Index, Eigen::Dynamic, Eigen::Dynamic>;
using WholeVector = Eigen::Matrix<Index, Eigen::Dynamic, 1>;

// Each of the face's components is counted in its own spacing, up from its least value.
struct PathLattice {
  WholeMatrix values;  // With a column for each of the face's cells.
  WholeVector lower;   // The bounds on the sums.
  WholeVector upper;

  // Paths with the same ends and length have sums that differ by whole multiples of these rows,
  // which are Problem::steps. A chain of two states, for one, switches two times more or less.
  Matrix basis;
  bool holds_target = false;  // The exact sums are among those.
};

// None unless every component is evenly spaced and its bounds hold a whole sum.
std::optional<PathLattice> find_lattice(const Face& face, const Problem& problem);

}  // namespace sanov

#endif
