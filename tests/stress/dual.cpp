// A lower bound on a minimum relative entropy, from multipliers found in quadruple precision. Any
// multipliers give a bound, so it is a proof however well the search goes.
#include <Rcpp.h>
#include <quadmath.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

namespace {

using Quad = __float128;
using Quads = std::vector<Quad>;

// A barrier that stays bounded, so that a slack constraint pushes nothing to infinity.
Quad barrier(Quad slack) { return -log1pq(1 / slack); }
Quad slope(Quad slack) { return 1 / (slack * (1 + slack)); }
Quad bend(Quad slack) { return slope(slack) * slope(slack) * (1 + 2 * slack); }

Quads solve_positive(std::vector<Quads> matrix, Quads right) {
  const std::size_t size = right.size();
  for (std::size_t j = 0; j < size; ++j) matrix[j][j] += 1e-31 * matrix[j][j] + 1e-40;
  for (std::size_t j = 0; j < size; ++j) {
    for (std::size_t i = j + 1; i < size; ++i) {
      const Quad factor = matrix[i][j] / matrix[j][j];
      for (std::size_t k = j + 1; k <= i; ++k) matrix[i][k] -= factor * matrix[k][j];
      right[i] -= factor * right[j];
    }
  }
  for (std::size_t j = size; j-- > 0;) {
    for (std::size_t i = j + 1; i < size; ++i) right[j] -= matrix[i][j] * right[i];
    right[j] /= matrix[j][j];
  }
  return right;
}

// Maximises y[0] while each row's sum of exp(log_p + a . y) is at most one. Column 0 is all ones;
// the rest have mean zero, or at least zero where they are `signed`.
struct Dual {
  std::vector<std::vector<int>> rows;
  Quads log_p;
  std::vector<Quads> a{};  // By cell.
  std::vector<std::size_t> signed_columns{};
  Quad heat = 1024;

  // The row's weights, and then the log of its sum. Heat above one flattens the weights.
  Quads tilt(const std::vector<int>& row, const Quads& y) const {
    const Quad flat = std::max<Quad>(heat, 1);
    Quads weights;
    for (const int cell : row) {
      weights.push_back(std::inner_product(y.begin(), y.end(), a[cell].begin(), log_p[cell]));
    }
    const Quad largest = *std::max_element(weights.begin(), weights.end());
    Quad total = 0;
    for (Quad& weight : weights) total += weight = expq((weight - largest) / flat);
    for (Quad& weight : weights) weight /= total;
    weights.push_back(largest + flat * logq(total));
    return weights;
  }

  Quad excess(const Quads& y) const {
    Quad largest = -1e300;
    for (const auto& row : rows) largest = std::max(largest, tilt(row, y).back());
    return largest;
  }

  Quad objective(const Quads& y) const {
    Quads slacks;
    for (const std::size_t j : signed_columns) slacks.push_back(y[j]);
    for (const auto& row : rows) slacks.push_back(-tilt(row, y).back());
    Quad value = y[0];
    for (const Quad slack : slacks) value += slack > 0 ? heat * barrier(slack) : -1e300;
    return value;
  }

  // One step of Newton's method. False once there is little to gain at this heat.
  bool climb(Quads& y) const {
    const std::size_t size = y.size();
    Quads gradient(size);
    std::vector<Quads> curvature(size, Quads(size));
    const auto add_square = [&](const Quads& vector, Quad weight) {
      for (std::size_t i = 0; i < size; ++i) {
        const Quad scaled = weight * vector[i];
        for (std::size_t j = 0; j <= i && scaled != 0; ++j) curvature[i][j] += scaled * vector[j];
      }
    };
    gradient[0] = 1;
    for (const std::size_t j : signed_columns) {
      gradient[j] = heat * slope(y[j]);
      curvature[j][j] = heat * bend(y[j]);
    }
    for (const auto& row : rows) {
      const Quads weights = tilt(row, y);
      const Quad mass = heat * slope(-weights.back());
      Quads mean(size);
      for (std::size_t k = 0; k < row.size(); ++k) {
        for (std::size_t j = 0; j < size; ++j) mean[j] += weights[k] * a[row[k]][j];
      }
      for (std::size_t k = 0; k < row.size(); ++k) {
        Quads centred = a[row[k]];
        for (std::size_t j = 0; j < size; ++j) centred[j] -= mean[j];
        add_square(centred, mass * weights[k] / std::max<Quad>(heat, 1));
      }
      add_square(mean, heat * bend(-weights.back()));
      for (std::size_t j = 0; j < size; ++j) gradient[j] -= mass * mean[j];
    }
    const Quads step = solve_positive(curvature, gradient);
    const Quad gain = std::inner_product(step.begin(), step.end(), gradient.begin(), Quad(0));
    const Quad value = objective(y);
    for (int halving = 0; halving < 120 && gain > 1e-4 * heat; ++halving) {
      Quads next = y;
      for (std::size_t j = 0; j < size; ++j) next[j] += ldexpq(step[j], -halving);
      if (objective(next) > value + ldexpq(gain, -halving) / 10) {
        y = next;
        return true;
      }
    }
    return false;
  }
};

}  // namespace

// Searches until the bound passes `goal`. Each limit of the program moves by at most `leeway`:
// outwards if `type` is empty, and otherwise onto that type's mean, if it is so near or beyond.
// [[Rcpp::export(rng = false)]]
double dual_bound(const Rcpp::List& program, const Rcpp::NumericVector& leeway,
                  const Rcpp::NumericVector& type, double goal) {
  const Rcpp::NumericMatrix a = program["a"];
  const Rcpp::NumericVector log_p = program["log_p"];
  const Rcpp::NumericVector lower = program["lower"];
  const Rcpp::NumericVector upper = program["upper"];
  const Rcpp::IntegerVector row = program["row"];
  Dual dual{std::vector<std::vector<int>>(Rcpp::max(row)), Quads(log_p.begin(), log_p.end())};
  for (int cell = 0; cell < a.nrow(); ++cell) dual.rows[row[cell] - 1].push_back(cell);
  dual.a.assign(a.nrow(), {1});

  const Quad total = std::accumulate(type.begin(), type.end(), Quad(0));
  for (int j = 1; j < a.ncol(); ++j) {
    Quad mean = 0;
    for (int cell = 0; cell < type.size(); ++cell) mean += Quad(type[cell]) * a(cell, j) / total;
    const auto add_column = [&](Quad limit, Quad side, bool is_signed) {
      const Quad inside = type.size() > 0 ? side * (mean - limit) : -Quad(leeway[j]);
      if (inside <= leeway[j]) limit += side * std::max<Quad>(inside, -leeway[j]);
      if (is_signed) dual.signed_columns.push_back(dual.a[0].size());
      for (int cell = 0; cell < a.nrow(); ++cell)
        dual.a[cell].push_back(side * (a(cell, j) - limit));
    };
    const bool is_equality = lower[j] == upper[j] && std::abs(double(mean - lower[j])) <= leeway[j];
    const bool is_signed = type.size() == 0 || !is_equality;
    if (std::isfinite(lower[j])) add_column(lower[j], 1, is_signed);
    if (std::isfinite(upper[j]) && is_signed) add_column(upper[j], -1, is_signed);
  }

  Quads y(dual.a[0].size());
  for (const std::size_t j : dual.signed_columns) y[j] = 1;
  y[0] = -dual.excess(y) - 32;
  Quad best = 0;
  for (; dual.heat > 1e-11 && best < goal; dual.heat /= 4) {
    for (int step = 0; step < 300 && best < goal && dual.climb(y); ++step) {
      best = std::max(best, y[0] - dual.excess(y));
    }
  }
  return static_cast<double>(best);
}
