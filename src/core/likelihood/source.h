// A model on its cells: log S_theta for a batch of parameter values, one value at a time.
#ifndef SANOV_CORE_SOURCE_H
#define SANOV_CORE_SOURCE_H

#include <functional>
#include <utility>

#include "../family/kernels.h"
#include "../projection/network.h"

namespace sanov {

// Turns a density on quadrature nodes into probabilities. Any of it may be empty.
struct Measure {
  Vector log_weights;  // By cell.
  // What makes the density integrate to one: a column for each value, with an entry for each row
  // or one for all. Mass that the nodes miss is then lost, not spread over them.
  Matrix log_constants;
  bool is_exact = false;  // The constants are applied and nothing is renormalised.
  Vector log_reached;     // By value: the true mass of the stretch that the nodes stand for.
};

class Source {
 public:
  // `parameters` has a column for each value.
  static Source family(const LogKernel& density, Index points, const Matrix& parameters);

  // `noise` takes a location and a scale; `parameters` has rows coef, scale and mean. There is
  // one `noise` for all the rows, or one for each, on the next values of its cells.
  static Source autoregression(const std::vector<LogKernel>& noise, const Vector& points,
                               const Matrix& parameters, const Network& network);

  // `table` must outlive the source.
  static Source table(const MatrixView& table, const Indices& columns, bool normalised,
                      Network network);

  const Network& network() const { return network_; }
  Index values() const { return values_; }

  void set_measure(Measure measure) { measure_ = std::move(measure); }

  // Writes the log probability of each cell, given its row. Any thread may call it.
  void fill(Index value, double* log_p) const;

 private:
  using Weights = std::function<void(Index value, double* log_weights)>;

  Source(Network network, Index values, bool normalised, Weights weights);

  Network network_;
  Index values_;
  bool normalised_;
  Weights weights_;
  Measure measure_;
};

}  // namespace sanov

#endif
