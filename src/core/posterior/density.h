// What the search, the integrator and the sampler see: a log density on the unit box of the
// continuous parameters, for each row of the grid of the others.
#ifndef SANOV_CORE_DENSITY_H
#define SANOV_CORE_DENSITY_H

#include <vector>

#include "../likelihood/term.h"

namespace sanov {

struct Points {
  Matrix u;  // A column for each point. Neighbours should follow each other, for warm starts.
  Indices row;
};

struct Value {
  Status status = Status::kOptimal;
  double log_prior = 0;
  double log_likelihood = -kInfinity;
  double divergence = kInfinity;
  double error = 0;  // Estimated, in the log likelihood.

  double log_density() const { return log_prior + log_likelihood; }
};

class Density {
 public:
  Density() = default;
  Density(const Density&) = delete;
  Density& operator=(const Density&) = delete;
  virtual ~Density() = default;

  virtual Index dimension() const = 0;
  virtual Index rows() const = 0;
  virtual Modes modes() const = 0;

  // Good places to start a search; there may be none.
  virtual Points starts() const = 0;

  // False for an axis whose ends stand for infinity, or for zero on a log scale.
  virtual bool has_edges(Index /*axis*/) const { return true; }

  // A value whose log density is clearly below `floor` may come from a lesser effort. A floor of
  // infinity asks for a survey, and one of minus infinity for every value in full.
  virtual std::vector<Value> operator()(const Points& points, double floor) = 0;
};

}  // namespace sanov

#endif
