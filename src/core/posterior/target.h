// The posterior density of some terms and a prior, on the unit box of the continuous parameters.
#ifndef SANOV_CORE_TARGET_H
#define SANOV_CORE_TARGET_H

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "../likelihood/pool.h"
#include "density.h"
#include "parameter_map.h"

namespace sanov {

// As it is first made, it is flat on the box.
struct Prior {
  bool uses_ranges = false;  // Whether each range's own prior counts.
  FamilyPointer shared;      // For shared_log_prior().
  Vector log_weights;        // By row of the grid.
  // A user's R function, which gives the log density at columns of parameters and their rows.
  std::function<Vector(const Matrix& thetas, const Indices& rows)> log_density;
};

class Target : public Density {
 public:
  // All these must outlive the target.
  Target(const Terms& terms, const ParameterMap& map, const Prior& prior, int level,
         const Resources& resources);

  // Multiplies each term's divergence by these, rather than by its own size.
  void set_sizes(std::vector<double> sizes) { sizes_ = std::move(sizes); }

  Index dimension() const override { return length(map_.ranges); }
  Index rows() const override { return map_.rows.cols(); }
  Modes modes() const override;
  Points starts() const override;
  bool has_edges(Index axis) const override { return !map_.ranges[axis].is_open(); }

  // Nothing is solved where the prior is zero.
  std::vector<Value> operator()(const Points& points, double floor) override;

  // The least divergence that each term has had so far.
  const std::vector<double>& least() const { return least_; }

  // Whether a value in this row could not be verified within `reach` of `u` along every axis.
  bool has_failed_near(const std::vector<double>& u, Index row, const Vector& reach) const;

 private:
  Vector log_priors(const Points& points) const;
  void evaluate_batch(const Points& points, Indices batch, double floor,
                      std::vector<Value>& values);
  // Fills in the outcomes at some `columns` of thetas_; with `only_doubtful`, only those that are.
  void run(const Indices& columns, Effort effort, bool only_doubtful);
  Total total(Index column) const;

  const Terms& terms_;
  const ParameterMap& map_;
  const Prior& prior_;
  int level_;
  Resources resources_;
  std::vector<double> sizes_;
  std::vector<double> least_;
  std::vector<std::pair<Vector, Index>> unverified_;  // Places in the box, and their rows.
  Index cost_ = 0;
  Index batch_size_;
  bool can_use_threads_ = true;

  // A long batch is cut into stretches, and each term has an evaluator for each stretch.
  std::vector<std::unique_ptr<Evaluator>> evaluators_;

  // For the current batch. The outcomes are by term, and then by column.
  Matrix thetas_;
  Mask turns_;
  std::vector<Outcome> outcomes_;
};

}  // namespace sanov

#endif
