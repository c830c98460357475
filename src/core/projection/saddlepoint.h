// The saddlepoint term: the log probability that n draws from the minimising type give the known
// sums. A Gaussian of covariance V falls in a cell of covariance N with a probability near
// det(N / 2 pi V)^(1/2) if the cell is small, and near 1 along any direction in which it is not.
// |det(I + 2 pi i V / N)|^(-1/2) has both limits and passes smoothly between them. The cell is the
// smallest step that the sums can take, widened by any intervals that are not events.
#ifndef SANOV_CORE_SADDLEPOINT_H
#define SANOV_CORE_SADDLEPOINT_H

#include <optional>

#include "frame.h"

namespace sanov {

struct Resolution {
  Indices columns;             // The face's equalities and such finite intervals.
  Matrix root;                 // N = root' root, with a column for each of the face's.
  double log_determinant = 0;  // Of the columns that have a cell.
  bool is_density = false;     // Some have none.
};

Resolution resolution_of(const Face& face, const Problem& problem);

// Problem::steps, from a statistic's values at neighbouring points of a lattice.
Matrix lattice_steps(const Matrix& values);

// The cell of another face, if it measures the same columns in about the same intervals.
std::optional<Resolution> borrow_resolution(const Face& face, const Face& other,
                                            const Resolution& resolution);

class Saddlepoint {
 public:
  Saddlepoint(const Resolution& resolution, double n) : resolution_(resolution), n_(n) {}

  // Always give it the same solver's frame.
  double log_term(const Frame& frame, const Matrix& covariance);

  // A probability is at most one, and a density has no bound.
  double most() const { return resolution_.is_density ? kInfinity : 0; }

 private:
  const Resolution& resolution_;
  double n_;
  Index version_ = -1;
  Matrix cell_;  // N in the frame's coordinates.
  double log_determinant_ = 0;
  Matrix real_;
  Matrix imaginary_;
};

}  // namespace sanov

#endif
