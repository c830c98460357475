#include "source.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "../kernel/kernel.h"

namespace sanov {
namespace {

using ArrayMap = Eigen::Map<Eigen::ArrayXd>;

void normalise(ArrayMap& cells, double log_total) {
  if (log_total == -kInfinity) return;
  // A large total is rounded too coarsely to leave a sum of one, so take it off in two steps.
  if (std::abs(log_total) > 64) {
    cells -= log_total;
    log_total = kernel().log_sum_exp(cells.data(), cells.size());
  }
  cells -= log_total;
}

// A slight shortfall is quadrature error, which n would multiply, and renormalising cancels it. A
// large one is mass that lies off the nodes. The one case passes smoothly into the other.
void absorb_error(ArrayMap& cells, double log_total, double log_constant) {
  const double slight = 1e-5 + 1e3 * kEpsilon * std::abs(log_constant);
  if (log_total >= 0) {
    normalise(cells, log_total);
  } else if (log_total > -1e4 * slight) {
    cells -= log_total / (1 + std::pow(log_total / slight, 4));
  }
}

// Where the true total is known, any error is the quadrature's. Past this log of a shortfall,
// though, the nodes have missed the density and no longer show where its mass belongs.
constexpr double kMissed = -4;

void match_total(ArrayMap& cells, double log_total, double log_reached) {
  const double error = log_total - log_reached;
  if (error >= 0 && log_reached > -kInfinity) {
    normalise(cells, log_total);
    cells += log_reached;
  } else if (error < 0 && error > 2 * kMissed) {
    cells -= std::max(error, 2 * kMissed - error);
  }
}

}  // namespace

Source::Source(Network network, Index values, bool normalised, Weights weights)
    : network_(std::move(network)),
      values_(values),
      normalised_(normalised),
      weights_(std::move(weights)) {}

Source Source::family(const LogKernel& density, Index points, const Matrix& parameters) {
  return {Network::independent(points), parameters.cols(), false, [=](Index value, double* out) {
            density(parameters.col(value).data(), ArrayMap(out, points));
          }};
}

Source Source::autoregression(const std::vector<LogKernel>& noise, const Vector& points,
                              const Matrix& parameters, const Network& network) {
  return {network, parameters.cols(), false,
          [noise, points, parameters, start = network.row_start](Index value, double* out) {
            const double coef = parameters(0, value);
            const double mean = parameters(2, value);
            for (Index from = 0; from < points.size(); ++from) {
              const std::array<double, 2> step{mean + coef * (points[from] - mean),
                                               parameters(1, value)};
              noise[std::min(from, length(noise) - 1)](
                  step.data(), ArrayMap(out + start[from], start[from + 1] - start[from]));
            }
          }};
}

Source Source::table(const MatrixView& table, const Indices& columns, bool normalised,
                     Network network) {
  return {std::move(network), length(columns), normalised, [=](Index value, double* out) {
            std::copy_n(table.col(columns[value]).data(), table.rows(), out);
          }};
}

void Source::fill(Index value, double* log_p) const {
  weights_(value, log_p);
  if (normalised_) return;
  const Matrix& constants = measure_.log_constants;
  for (Index row = 0; row < network_.rows(); ++row) {
    ArrayMap cells(log_p + network_.row_start[row], network_.row_size(row));
    if (measure_.log_weights.size() > 0) {
      cells += measure_.log_weights.segment(network_.row_start[row], cells.size()).array();
    }
    if (constants.size() == 0) {
      normalise(cells, kernel().log_sum_exp(cells.data(), cells.size()));
      continue;
    }
    const double log_constant = constants(std::min(row, constants.rows() - 1), value);
    cells += log_constant;
    if (measure_.is_exact) continue;
    const double log_total = kernel().log_sum_exp(cells.data(), cells.size());
    if (measure_.log_reached.size() > 0) {
      match_total(cells, log_total, measure_.log_reached[value]);
    } else {
      absorb_error(cells, log_total, log_constant);
    }
  }
}

}  // namespace sanov
