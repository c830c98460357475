// What is known of a chain on a range, and the sums that follow from it exactly.
#ifndef SANOV_CORE_CHAIN_SKETCH_H
#define SANOV_CORE_CHAIN_SKETCH_H

#include <optional>

#include "../statistic/step_statistic.h"

namespace sanov::chain {

struct Sketch {
  StepStatistic statistic;
  Doubles lower;  // On the mean of each component.
  Doubles upper;
  double n = 0;
  double forget = 1;

  // Some values, with the finishes less the starts at each, and the finishes if they are known.
  Doubles ends;
  Doubles net;
  Doubles finishes;
  bool has_rounded_ends = false;
  double unknown_ends = 0;  // If it is not zero, this many sequences with none of the above.
};

// The span of the components that are known exactly, and of the functions g(to) - forget * g(from)
// whose sums the ends give. Functions are compared at steps between some points around `spread`.
class KnownSums {
 public:
  // `sketch` must outlive it. With `trusts_ends`, rounded ends count as exact.
  KnownSums(const Sketch& sketch, const Support& support, Spread spread, bool trusts_ends);

  const Steps& steps() const { return steps_; }

  // The data's sum of the function that has these values at the steps, if it is in the span.
  std::optional<double> sum(const double* values) const;

  // A combination of the statistic's components, less its known mean or a value within its bounds.
  struct Column {
    std::size_t component;  // The last that it involves.
    Doubles coefficients;
    double offset;
    double lower;
    double upper;
    bool is_whole;  // That component takes only whole values.
  };

  // They say all that the statistic does, without repeats, and are roughly orthonormal.
  const std::vector<Column>& columns() const { return columns_; }

 private:
  // What is left of a function at the probes, and the sum of what has been taken from it.
  struct Remainder {
    Doubles values;
    double sum;
    double noise;  // Any less than this is nothing.
    Doubles coefficients;
  };

  void lay_steps(const Support& support, Spread spread);
  Remainder remainder(const double* values) const;
  void add_component(std::size_t j, const double* values);

  const Sketch& sketch_;
  bool has_ends_;
  Steps steps_;
  std::vector<Remainder> basis_;  // Orthonormal, with their own sums.
  std::vector<Column> columns_;
};

// The columns as a statistic. `sketch` must outlive it.
StepStatistic column_statistic(const Sketch& sketch, const std::vector<KnownSums::Column>& columns);

}  // namespace sanov::chain

#endif
