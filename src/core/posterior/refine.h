// The one refinement loop. Most terms refine their own quadrature, but one that `has_levels` shows
// part of its error only against its next level.
#ifndef SANOV_CORE_REFINE_H
#define SANOV_CORE_REFINE_H

#include <functional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "../likelihood/pool.h"

namespace sanov {

// The last level still changed the result by `change`.
class NotConverged : public std::runtime_error {
 public:
  explicit NotConverged(double amount)
      : std::runtime_error("The quadrature over the data did not converge."), change(amount) {}

  double change;
};

// The terms could not be verified at `theta`, where that matters.
class Unverified : public std::runtime_error {
 public:
  explicit Unverified(Vector place)
      : std::runtime_error("A value could not be verified."), theta(std::move(place)) {}

  Vector theta;
};

// Throws at the first of them that is unverified.
void check_verified(const std::vector<Total>& totals, const Matrix& thetas);

struct Refinement {
  int level = 0;
  double change = 0;
};

// Calls solve(level) for one level after another, until change(level + 1) says that the next would
// hardly move its result.
Refinement refine(const Terms& terms, const std::function<void(int)>& solve,
                  const std::function<double(int)>& change);

// What another level does to a posterior, judged at a few of its nodes.
struct PosteriorChange {
  double variation = 0;
  double log_evidence = 0;
};

// `theta` and `log_likelihood` give those of a node. The latter is measured from `baselines`.
PosteriorChange change_of_posterior(const Terms& terms, const std::vector<double>& weight,
                                    const std::function<Vector(Index)>& theta,
                                    const std::function<double(Index)>& log_likelihood,
                                    const std::vector<double>& baselines, int level,
                                    const Resources& resources);

// The change in n * D, over what it would be if the data moved by one standard error.
double change_of_distance(double before, double after);

}  // namespace sanov

#endif
