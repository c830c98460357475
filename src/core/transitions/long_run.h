// Where a chain goes in the long run.
#ifndef SANOV_CORE_LONG_RUN_H
#define SANOV_CORE_LONG_RUN_H

#include "../projection/network.h"

namespace sanov {

// A closed class is a set of states that all lead to each other and to no other.
class LongRun {
 public:
  // The network must outlive it. States with no exit count as closed.
  explicit LongRun(const Network& network);

  // By state: its closed class, counted from 0, or -1 if it is transient.
  const Indices& classes() const { return classes_; }

  // These take the probability of each cell, and give NaN if another class is all but closed.
  // The stationary share of each state, if there is only one closed class.
  Vector stationary(const Vector& p) const;

  // The probability of ending in each closed class (rows) from each transient state (columns).
  Matrix absorption(const Vector& p) const;

 private:
  const Network& network_;
  Indices classes_;
  Index class_count_ = 0;
};

}  // namespace sanov

#endif
