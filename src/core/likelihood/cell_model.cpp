#include "cell_model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "../kernel/kernel.h"

namespace sanov {
namespace {

// A larger log total is rounded too coarsely to leave a sum of one.
constexpr double kLargeLogTotal = 64;

// How many probabilities a user's function is asked for at once.
constexpr Index kBatchCells = Index{1} << 19;

// A distribution function takes about as long as the density at this many points.
constexpr Index kCellsInATail = 50;

class PointModel : public CellModel {
 public:
  PointModel(LogDensity density, Index points)
      : CellModel(Network::independent(points)), density_(std::move(density)) {}

  void fill(const double* theta, double* log_p) const override {
    density_(theta, log_p);
    normalise(log_p);
  }

 private:
  LogDensity density_;
};

class AutoregressionModel : public CellModel {
 public:
  AutoregressionModel(LogDensity noise, std::vector<double> points, Network network)
      : CellModel(std::move(network)), noise_(std::move(noise)), points_(std::move(points)) {}

  void fill(const double* theta, double* log_p) const override {
    const double coefficient = theta[0];
    const double mean = theta[2];
    for (Index from = 0; from < length(points_); ++from) {
      const std::array<double, 2> step{mean + coefficient * (points_[from] - mean), theta[1]};
      noise_(step.data(), log_p + network().row_start[from]);
    }
    normalise(log_p);
  }

 private:
  LogDensity noise_;
  std::vector<double> points_;
};

class TableModel : public CellModel {
 public:
  TableModel(const MatrixView& log_table, bool is_normalised, Network network)
      : CellModel(std::move(network)), table_(log_table), is_normalised_(is_normalised) {}

  void fill(const double* theta, double* log_p) const override {
    std::copy_n(table_.col(static_cast<Index>(theta[0]) - 1).data(), table_.rows(), log_p);
    if (!is_normalised_) normalise(log_p);
  }

 private:
  MatrixView table_;
  bool is_normalised_;
};

class CallbackModel : public CellModel {
 public:
  CallbackModel(std::function<Matrix(const Matrix&)> log_weights, Index parameters, Network network)
      : CellModel(std::move(network)),
        log_weights_(std::move(log_weights)),
        parameters_(parameters) {}

  void fill(const double* theta, double* log_p) const override {
    const Key key(theta, theta + parameters_);
    if (columns_.count(key) == 0) preload(MatrixView(theta, parameters_, 1));
    std::copy_n(table_.col(columns_.at(key)).data(), table_.rows(), log_p);
    normalise(log_p);
  }

  bool is_thread_safe() const override { return false; }
  Index batch() const override { return std::max<Index>(kBatchCells / network().cells(), 1); }

  // Pooled samples share their model, and ask for the same values in turn.
  void preload(const Matrix& thetas) const override {
    std::map<Key, Index> columns;
    bool is_loaded = true;
    for (Index j = 0; j < thetas.cols(); ++j) {
      const double* theta = thetas.data() + j * parameters_;
      const auto entry = columns.emplace(Key(theta, theta + parameters_), j).first;
      is_loaded = is_loaded && columns_.count(entry->first) > 0;
    }
    if (is_loaded) return;
    table_ = log_weights_(thetas);
    columns_ = std::move(columns);
  }

 private:
  using Key = std::vector<double>;

  std::function<Matrix(const Matrix&)> log_weights_;
  Index parameters_;
  mutable Matrix table_;
  mutable std::map<Key, Index> columns_;
};

class IntervalModel : public CellModel {
 public:
  IntervalModel(FamilyPointer family, std::vector<double> edges)
      : CellModel(Network::independent(length(edges) - 1)),
        family_(std::move(family)),
        edges_(std::move(edges)) {
    const Support& support = family_->traits().support;
    std::vector<double> ends;
    for (Index i = 1; support.is_dense() && i + 2 < length(edges_); ++i) {
      const double reach = std::max(std::abs(edges_[i]), std::abs(edges_[i + 2]));
      const double scale = std::isfinite(reach) ? reach : std::abs(edges_[i - 1]);
      if (edges_[i + 1] - edges_[i] >= kThin * scale) continue;
      thin_.push_back(i);
      ends.insert(ends.end(), {edges_[i], edges_[i + 1]});
    }
    if (!thin_.empty()) density_ = family_->density_at(ends);
  }

  void fill(const double* theta, double* log_p) const override {
    family_->log_masses(edges_.data(), edges_.size() - 1, theta, log_p);
    if (thin_.empty()) return;
    Matrix ends(2, length(thin_));
    density_(theta, ends.data());
    for (Index j = 0; j < ends.cols(); ++j) {
      const Index cell = thin_[j];
      const double log_mass = ends.col(j).mean() + std::log(edges_[cell + 1] - edges_[cell]);
      if (std::abs(ends(1, j) - ends(0, j)) < kThin && log_mass < std::log(kThin)) {
        log_p[cell] = log_mass;
      }
    }
  }

  bool can_fail() const override { return true; }
  Index cost() const override { return kCellsInATail * network().cells(); }
  bool is_thread_safe() const override { return family_->traits().is_thread_safe; }

 private:
  // The difference of two tails loses the mass of a cell that is this thin, beside its distance
  // from zero and the scale of the density. The density itself then gives it.
  static constexpr double kThin = 1e-4;

  FamilyPointer family_;
  std::vector<double> edges_;
  Indices thin_;
  LogDensity density_;  // At both ends of each thin cell.
};

}  // namespace

Vector CellModel::padded_log_p(const double* theta) const {
  Vector log_p = Vector::Constant(padded(network_.cells()), -kInfinity);
  fill(theta, log_p.data());
  return log_p;
}

void CellModel::write_log_table(const Matrix& thetas, double* table) const {
  for (Index j = 0; j < thetas.cols(); ++j) {
    if (batch() > 0 && j % batch() == 0) {
      preload(thetas.middleCols(j, std::min(batch(), thetas.cols() - j)));
    }
    fill(thetas.data() + j * thetas.rows(), table + j * network_.cells());
  }
}

void CellModel::normalise(double* log_p) const {
  for (Index row = 0; row < network_.rows(); ++row) {
    Eigen::Map<Eigen::ArrayXd> cells(log_p + network_.row_start[row], network_.row_size(row));
    const double log_total = kernel().log_sum_exp(cells.data(), cells.size());
    if (log_total == -kInfinity) continue;
    cells -= log_total;
    if (std::abs(log_total) > kLargeLogTotal) {
      cells -= kernel().log_sum_exp(cells.data(), cells.size());
    }
  }
}

CellModelPointer point_model(LogDensity density, Index points) {
  return std::make_shared<PointModel>(std::move(density), points);
}

CellModelPointer autoregression_model(LogDensity noise, std::vector<double> points,
                                      Network network) {
  return std::make_shared<AutoregressionModel>(std::move(noise), std::move(points),
                                               std::move(network));
}

CellModelPointer table_model(const MatrixView& log_table, bool is_normalised, Network network) {
  return std::make_shared<TableModel>(log_table, is_normalised, std::move(network));
}

CellModelPointer callback_model(std::function<Matrix(const Matrix&)> log_weights, Index parameters,
                                Network network) {
  return std::make_shared<CallbackModel>(std::move(log_weights), parameters, std::move(network));
}

CellModelPointer interval_model(FamilyPointer family, std::vector<double> edges) {
  return std::make_shared<IntervalModel>(std::move(family), std::move(edges));
}

}  // namespace sanov
