// A model with finitely many cells: points, transitions between points, or intervals.
#ifndef SANOV_CORE_CELL_MODEL_H
#define SANOV_CORE_CELL_MODEL_H

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "../family/family.h"
#include "../projection/network.h"

namespace sanov {

class CellModel {
 public:
  explicit CellModel(Network network) : network_(std::move(network)) {}
  CellModel(const CellModel&) = delete;
  CellModel& operator=(const CellModel&) = delete;
  virtual ~CellModel() = default;

  const Network& network() const { return network_; }

  // Writes the log probability of each cell, given its row.
  virtual void fill(const double* theta, double* log_p) const = 0;

  // Whether it writes NaN for what it could not work out.
  virtual bool can_fail() const { return false; }

  // As in a term's traits, and Term::preload().
  virtual Index cost() const { return network_.cells(); }
  virtual bool is_thread_safe() const { return true; }
  virtual Index batch() const { return 0; }
  virtual void preload(const Matrix& /*thetas*/) const {}

  // The log probabilities padded with -Inf, as the solvers take them.
  Vector padded_log_p(const double* theta) const;

  // Writes a column of log probabilities for each column of `thetas`.
  void write_log_table(const Matrix& thetas, double* table) const;

 protected:
  // From log weights to log probabilities, row by row.
  void normalise(double* log_p) const;

 private:
  Network network_;
};

using CellModelPointer = std::shared_ptr<const CellModel>;

// `density` is that at the points, and is renormalised on them.
CellModelPointer point_model(LogDensity density, Index points);

// The parameters are the coefficient, the scale and the mean. `noise` is the density at `points`
// for a location and a scale, and every point may follow every other.
CellModelPointer autoregression_model(LogDensity noise, std::vector<double> points,
                                      Network network);

// The one parameter is a column's number, counted from 1. `log_table` must outlive the model.
CellModelPointer table_model(const MatrixView& log_table, bool is_normalised, Network network);

// A user's R function gives a column of log weights for each column of parameters.
CellModelPointer callback_model(std::function<Matrix(const Matrix&)> log_weights, Index parameters,
                                Network network);

// The intervals between `edges`, which run from one end of the support to the other.
CellModelPointer interval_model(FamilyPointer family, std::vector<double> edges);

}  // namespace sanov

#endif
