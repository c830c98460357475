// The coordinates in which a solver works: a face's features, mixed so that they are about
// uncorrelated where the mass lies. Newton's steps do not depend on them, but its rounding does.
#ifndef SANOV_CORE_FRAME_H
#define SANOV_CORE_FRAME_H

#include "../kernel/kernel.h"
#include "face.h"

namespace sanov {

// A correlation this close to one, as a share of variance left over, calls for a new frame.
constexpr double kPoorFrame = 1e-3;

class Frame {
 public:
  explicit Frame(const Face& face);

  const Face& face() const { return face_; }
  Index width() const { return face_.width(); }
  MatrixView features() const { return {columns().data, face_.features.rows(), width()}; }
  Columns columns() const {
    return {(mixed_.size() > 0 ? mixed_ : face_.features).data(), face_.features.rows(), width()};
  }

  // The columns and one more, to get its covariance with them in the same pass.
  Columns columns_with(const Vector& extra);

  // features() is the face's features times this. It is upper triangular, leaves column 0 alone
  // and adds only equalities to any column, so that bounds stay bounds.
  const Matrix& mixing() const { return mixing_; }
  Vector from_unmixed(const Vector& multipliers) const;
  const Vector& lower() const { return lower_; }
  const Vector& upper() const { return upper_; }

  // At least the largest size of each column.
  const Vector& reach() const { return reach_; }

  // Counts the changes of frame, for those who hold anything in its coordinates.
  Index version() const { return version_; }

  // Whether second moments of features() call for a new frame, which would mix the first `mixed`
  // columns into those after them.
  bool is_poor(const Matrix& moments, Index mixed) const;
  bool is_poor(const Matrix& moments) const { return is_poor(moments, face_.equalities()); }

  // Fits the frame to these weights on the cells, and converts `multipliers` to it. With a `give`
  // for each column, as in Slacks, bounded columns are mixed too and the bounds mean nothing here.
  void whiten(const Vector& weights, Eigen::Ref<Vector> multipliers, const Vector& give = {});

  // After the face's features have been shifted.
  void follow_face() { apply_mixing(mixed_.size() > 0); }

  // The least of multipliers . mean over the means allowed, column 0 apart.
  double support(const Eigen::Ref<const Vector>& multipliers) const;

 private:
  void apply_mixing(bool copy);

  const Face& face_;
  Matrix mixing_;
  Matrix mixed_;  // Empty while the face's own features will do; otherwise with a spare column.
  Vector lower_;
  Vector upper_;
  Vector reach_;
  Index version_ = 0;
};

}  // namespace sanov

#endif
