#include "table.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "../kernel/kernel.h"

namespace sanov::design {
namespace {

// Rounding may take a pivot of Cholesky's method below this share of its diagonal entry.
constexpr double kLeastPivot = 1e-15;
constexpr double kTiny = 1e-200;

// Jacobi's method leaves entries this small beside their diagonals.
constexpr double kOffDiagonal = 1e-8;
constexpr int kMostSweeps = 30;

std::ptrdiff_t as_signed(Size size) { return static_cast<std::ptrdiff_t>(size); }
Size with_padding(Size size) { return static_cast<Size>(padded(as_signed(size))); }

void rotate(Table& table, Size i, Size j, double cosine, double sine) {
  double* const x = table.column(i);
  double* const y = table.column(j);
  for (Size k = 0; k < table.rows(); ++k) {
    const double first = x[k];
    x[k] = cosine * first - sine * y[k];
    y[k] = sine * first + cosine * y[k];
  }
}

}  // namespace

Table::Table(Size rows, Size columns)
    : rows_(rows),
      columns_(columns),
      stride_(with_padding(rows)),
      values_(stride_ * with_padding(columns)) {}

void Table::add(double factor, const Table& other) {
  add_multiple(stride_ * columns_, factor, other.column(0), column(0));
}

void Table::add_to_diagonal(double value) {
  for (Size i = 0; i < columns_; ++i) (*this)(i, i) += value;
}

void Table::scale(double factor) {
  fill(stride_ * columns_, column(0), [factor, x = column(0)](Size i) { return factor * x[i]; });
}

double Table::trace() const {
  return sum(columns_, [this](Size i) { return (*this)(i, i); });
}

Table Table::take_rows(const Sizes& rows) const {
  Table result(rows.size(), columns_);
  for (Size j = 0; j < columns_; ++j) {
    for (Size i = 0; i < rows.size(); ++i) result(i, j) = (*this)(rows[i], j);
  }
  return result;
}

Table Table::take_columns(const Sizes& columns) const {
  Table result(rows_, columns.size());
  for (Size j = 0; j < columns.size(); ++j)
    std::copy_n(column(columns[j]), rows_, result.column(j));
  return result;
}

Sizes sequence(Size count, Size first) {
  Sizes numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

double median(Doubles values) {
  const auto middle = values.begin() + as_signed(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return values.empty() ? 0 : *middle;
}

Table identity(Size size) {
  Table result(size, size);
  result.add_to_diagonal(1);
  return result;
}

double dot(const Table& left, const Table& right) {
  return dot(left.stride() * left.columns(), left.column(0), right.column(0));
}

Doubles column_norms(const Table& table) {
  Doubles norms(table.columns());
  for (Size j = 0; j < norms.size(); ++j) {
    norms[j] = std::sqrt(dot(table.rows(), table.column(j), table.column(j)));
  }
  return norms;
}

void multiply(const Table& left, const Table& right, Table& product) {
  product.reshape(left.rows(), right.columns());
  kernel().multiply({left.column(0), as_signed(left.stride()), as_signed(right.stride())},
                    right.column(0), as_signed(right.columns()), product.column(0));
}

Table operator*(const Table& left, const Table& right) {
  Table product;
  multiply(left, right, product);
  return product;
}

void transpose(const Table& table, Table& result) {
  result.reshape(table.columns(), table.rows());
  for (Size j = 0; j < table.columns(); ++j) {
    for (Size i = 0; i < table.rows(); ++i) result(j, i) = table(i, j);
  }
}

Table transposed(const Table& table) {
  Table result;
  transpose(table, result);
  return result;
}

Table gram(const Table& table) {
  Table result;
  weighted_gram(table, Doubles(table.stride(), 1), result);
  return result;
}

void weighted_gram(const Table& table, const Doubles& weights, Table& result) {
  const Size size = table.columns();
  result.reshape(size, size);
  double* const packed = result.column(0);
  kernel().gram({table.column(0), as_signed(table.stride()), as_signed(size)}, weights.data(),
                packed);
  // The kernel leaves no padding, so the columns move apart, the last first.
  for (Size j = size; j-- > 0 && size < result.stride();) {
    std::memmove(result.column(j), packed + j * size, size * sizeof(double));
    std::fill(result.column(j) + size, result.column(j + 1), 0.0);
  }
}

void invert_triangle(Table& upper) {
  for (Size j = 0; j < upper.columns(); ++j) {
    double* const own = upper.column(j);
    own[j] = 1 / own[j];
    for (Size i = 0; i < j; ++i) {
      const double factor = -own[i] * own[j];
      add_multiple(i, factor, upper.column(i), own);
      own[i] = factor * upper(i, i);
    }
  }
}

void to_inverse_root(Table& matrix) {
  for (Size j = 0; j < matrix.columns(); ++j) {
    double* const own = matrix.column(j);
    for (Size i = 0; i < j; ++i) own[i] = (own[i] - dot(i, matrix.column(i), own)) / matrix(i, i);
    own[j] = std::sqrt(std::max({own[j] - dot(j, own, own), kLeastPivot * own[j], kTiny}));
    std::fill(own + j + 1, own + matrix.rows(), 0.0);
  }
  invert_triangle(matrix);
}

Table inverse_root(Table matrix) {
  to_inverse_root(matrix);
  return matrix;
}

Spectrum spectrum(Table matrix) {
  const Size size = matrix.columns();
  Table vectors = identity(size);
  bool has_turned = true;
  for (int sweep = 0; sweep < kMostSweeps && has_turned; ++sweep) {
    has_turned = false;
    for (Size i = 0; i < size; ++i) {
      for (Size j = i + 1; j < size; ++j) {
        const double a = matrix(i, i);
        const double b = matrix(j, j);
        const double off = matrix(i, j);
        if (!(std::abs(off) > kOffDiagonal * std::sqrt(std::abs(a * b)) + kTiny)) continue;
        const double cotangent = (b - a) / (2 * off);
        const double tangent =
            1 / (cotangent + std::copysign(std::sqrt(1 + cotangent * cotangent), cotangent));
        const double cosine = 1 / std::sqrt(1 + tangent * tangent);
        rotate(vectors, i, j, cosine, tangent * cosine);
        rotate(matrix, i, j, cosine, tangent * cosine);
        matrix(i, i) = a - tangent * off;
        matrix(j, j) = b + tangent * off;
        matrix(i, j) = matrix(j, i) = 0;
        for (Size k = 0; k < size; ++k) {
          matrix(i, k) = matrix(k, i);
          matrix(j, k) = matrix(k, j);
        }
        has_turned = true;
      }
    }
  }
  Sizes order = sequence(size);
  std::sort(order.begin(), order.end(),
            [&](Size i, Size j) { return matrix(i, i) > matrix(j, j); });
  Spectrum result{{}, vectors.take_columns(order)};
  for (const Size i : order) result.values.push_back(std::max(matrix(i, i), 0.0));
  return result;
}

}  // namespace sanov::design
