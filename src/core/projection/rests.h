// Which rows of a chain are at rest: they carry no mass, and so may sum to less than one. That can
// be so of a state where sequences finish, and of the rows that stand for unknown ends.
#ifndef SANOV_CORE_RESTS_H
#define SANOV_CORE_RESTS_H

#include "face.h"

namespace sanov {

class Rests {
 public:
  explicit Rests(const Face& face);

  bool may_rest(Index row) const { return may_rest_[row] != 0; }
  bool is_resting(Index row) const { return resting_[row] != 0; }

  // Rests the rows that may, if their mass is no more than `faint`, and takes that mass away.
  void start(Vector& row_mass, const Vector& faint);

  // One change of an active-set method, given the masses and excesses that Newton's step would
  // leave. Rests the row whose mass reaches zero first or, if there is none, wakes the one that
  // would sum to most above one. False if the step needs neither.
  bool revise(const Vector& next_mass, const Vector& next_excess, Vector& row_mass);

 private:
  void find_finishes();

  const Face& face_;
  Mask may_rest_;
  Mask resting_;
  Vector reached_;  // Masses on the way to those of the step, none of them negative.
};

}  // namespace sanov

#endif
