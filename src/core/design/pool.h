// What a design chooses from, and what it must serve.
#ifndef SANOV_CORE_DESIGN_POOL_H
#define SANOV_CORE_DESIGN_POOL_H

#include "law.h"

namespace sanov::design {

// The candidates are the log ratios of members to one of them: on a range, to the flattest.
// On a finite support, where a member rules out some cells, their indicator is a further one.
class Pool {
 public:
  // `members` must outlive it. It is good for designs of up to `size` components.
  Pool(const Members& members, Size size);

  const Members& members() const { return members_; }
  const Law& law(Size member) const { return laws_[member]; }
  const Table& scores(Size member) const { return scores_[member]; }

  // The candidates at some points, centred and weighted so that their cross product is their
  // covariance in the data that the prior predicts.
  const Table& predicted() const { return predicted_; }

  // Candidates that say all that the others do, or `size + 1` if that takes more.
  const Sizes& spanning() const { return spanning_; }

  // On a range: the member that all are compared with, and then that of each candidate.
  Sizes anchors(const Sizes& candidates) const;

  Table values(const Doubles& points, const Sizes& candidates) const;

  // Calls visit(member, values) with some combinations of `candidates` at each member's points.
  void for_each_law(const Sizes& candidates, const Table& combinations,
                    const std::function<void(Size, const Table&)>& visit) const;

 private:
  void tabulate_cells(Size size);
  void choose_anchors(Size size);

  const Members& members_;
  std::vector<Law> laws_;
  std::vector<Table> scores_;
  Sizes anchors_;
  Table on_cells_;
  Table predicted_;
  Sizes spanning_;
};

}  // namespace sanov::design

#endif
