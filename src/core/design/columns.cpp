#include "columns.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sanov::design {
namespace {

// A column is independent if this share of it is left by the others.
constexpr double kIndependent = 1e-8;

// Log ratios of a smaller size than this may be mostly rounding, and are never scaled up.
constexpr double kSmallestRatio = 1e-6;
constexpr double kSmallestShare = 1e-3;  // Likewise, as a share of the median column.

constexpr int kPowerSteps = 12;

void scale_column(Table& table, Size j, double factor) {
  fill(table.rows(), table.column(j),
       [factor, x = table.column(j)](Size i) { return factor * x[i]; });
}

// Takes the unit vector `direction` out of column j, and returns how much of it there was.
double take_out(const double* direction, Table& table, Size j) {
  const double overlap = dot(table.rows(), direction, table.column(j));
  add_multiple(table.rows(), -overlap, direction, table.column(j));
  return overlap;
}

// `table` has been divided by the `units` of its columns.
Selection select_scaled(Table table, const Doubles& units, Size count, double least,
                        const Table* targets) {
  const Size rows = table.rows();
  Table coordinates(std::min(count, table.columns()), table.columns());
  const Table target_rows = targets != nullptr ? transposed(*targets) : Table();
  Table overlaps;
  Sizes chosen;
  Doubles direction(rows);
  for (Doubles norms = column_norms(table); chosen.size() < coordinates.rows();) {
    Doubles gains = norms;
    if (targets != nullptr) {
      multiply(target_rows, table, overlaps);
      gains = column_norms(overlaps);
      for (Size j = 0; j < gains.size(); ++j) gains[j] /= norms[j];
    }
    for (Size j = 0; j < gains.size(); ++j) gains[j] = norms[j] > least ? gains[j] : 0;
    // Of columns that differ only by rounding the first is taken, whatever the data's units.
    const double enough = *std::max_element(gains.begin(), gains.end()) * (1 - kIndependent);
    if (!(enough > 0)) break;
    Size best = 0;
    while (gains[best] < enough) ++best;
    for (Size i = 0; i < rows; ++i) direction[i] = table(i, best) / norms[best];
    for (Size j = 0; j < table.columns(); ++j) {
      if (norms[j] == 0) continue;
      coordinates(chosen.size(), j) = take_out(direction.data(), table, j);
      norms[j] = j == best ? 0 : std::sqrt(dot(rows, table.column(j), table.column(j)));
    }
    chosen.push_back(best);
  }
  coordinates = coordinates.take_rows(sequence(chosen.size()));
  Table basis = coordinates.take_columns(chosen);
  for (Size j = 0; j < chosen.size(); ++j) scale_column(basis, j, units[chosen[j]]);
  invert_triangle(basis);
  return {chosen, coordinates, basis};
}

// Divides each column by its length, or by `least` if that is more. Returns the divisors.
Doubles to_units(Table& table, Doubles norms, double least) {
  for (Size j = 0; j < norms.size(); ++j) {
    norms[j] = std::max(norms[j], least);
    if (norms[j] > 0) scale_column(table, j, 1 / norms[j]);
  }
  return norms;
}

// Subtracts the g(to) - g(from) that leaves zeros on a spanning forest of the steps. The forest
// takes steps with small `sizes` first, and each step's size gains those that went into it.
void take_out_differences(Table& table, const Sizes& from, const Sizes& to, Doubles& sizes) {
  const Size states = 1 + std::max(*std::max_element(from.begin(), from.end()),
                                   *std::max_element(to.begin(), to.end()));
  Sizes steps = sequence(from.size());
  std::sort(steps.begin(), steps.end(), [&](Size a, Size b) { return sizes[a] < sizes[b]; });
  Table potentials(table.columns(), states);
  Doubles largest(states);
  Sizes tree = sequence(states);
  std::vector<Sizes> members(states);
  for (Size state = 0; state < states; ++state) members[state] = {state};
  Doubles shift(table.columns());
  const auto residual = [&](Size step, Size j) {
    return table(step, j) - potentials(j, to[step]) + potentials(j, from[step]);
  };
  for (const Size step : steps) {
    Size kept = tree[from[step]];
    Size moved = tree[to[step]];
    if (kept == moved) continue;
    const double sign = members[kept].size() < members[moved].size() ? -1 : 1;
    if (sign < 0) std::swap(kept, moved);
    for (Size j = 0; j < shift.size(); ++j) shift[j] = residual(step, j);
    for (const Size state : std::exchange(members[moved], {})) {
      add_multiple(shift.size(), sign, shift.data(), potentials.column(state));
      largest[state] = sizes[step];
      tree[state] = kept;
      members[kept].push_back(state);
    }
  }
  for (Size step = 0; step < from.size(); ++step) {
    for (Size j = 0; j < table.columns(); ++j) table(step, j) = residual(step, j);
    sizes[step] = std::max({sizes[step], largest[from[step]], largest[to[step]]});
  }
}

}  // namespace

Selection select_columns(Table table, Size count, double least, const Table* targets) {
  const Doubles norms = column_norms(table);
  Doubles positive;
  std::copy_if(norms.begin(), norms.end(), std::back_inserter(positive),
               [](double norm) { return norm > 0; });
  const Doubles units = to_units(table, norms, targets != nullptr ? 0 : median(positive));
  return select_scaled(std::move(table), units, count, least, targets);
}

Sizes independent_columns(Table table, const Sizes& from, const Sizes& to, Size count) {
  const Size rows = table.rows();
  Doubles sizes(rows);
  Table constant(rows, 1);
  for (Size j = 0; j < table.columns(); ++j) {
    for (Size i = 0; i < rows; ++i) sizes[i] = std::max(sizes[i], std::abs(table(i, j)));
  }
  std::fill_n(constant.column(0), rows, 1.0);
  Table rest = table;
  if (!from.empty()) {
    Doubles same = sizes;
    take_out_differences(constant, from, to, same);
    take_out_differences(rest, from, to, sizes);
  }
  // Any positive weights give the same rank; these keep a few huge rows from hiding the others.
  const double typical = std::max(median(sizes), 1.0);
  for (double& size : sizes) size = std::min(typical / size, 1.0);
  for (Table* weighted : {&table, &rest, &constant}) {
    for (Size j = 0; j < weighted->columns(); ++j) {
      for (Size i = 0; i < rows; ++i) (*weighted)(i, j) *= sizes[i];
    }
  }
  const Doubles norms = column_norms(table);
  const Doubles units =
      to_units(rest, norms, std::max(kSmallestShare * median(norms), kSmallestRatio));
  to_units(constant, column_norms(constant), 0);
  for (Size j = 0; j < rest.columns(); ++j) take_out(constant.column(0), rest, j);
  return select_scaled(std::move(rest), units, count, kIndependent, nullptr).columns;
}

Table orthonormal(Table table) {
  for (Size j = 0; j < table.columns(); ++j) {
    for (int pass = 0; pass < 2; ++pass) {
      for (Size i = 0; i < j; ++i) take_out(table.column(i), table, j);
      scale_column(table, j, 1 / std::sqrt(dot(table.rows(), table.column(j), table.column(j))));
    }
  }
  return table;
}

// The ridge keeps the vectors independent where the matrix has too low a rank.
Table leading_vectors(const Table& matrix, Size count) {
  Table firm = matrix;
  firm.add_to_diagonal(matrix.trace() > 0 ? kIndependent * kSmallestRatio * matrix.trace() : 1);
  Table vectors = identity(matrix.rows()).take_columns(sequence(count));
  for (int step = 0; step < kPowerSteps; ++step) vectors = orthonormal(firm * vectors);
  return vectors;
}

}  // namespace sanov::design
