// Dense matrices whose products run on the vector kernels. Eigen's would be held to the oldest
// instruction set, and its decompositions are slow to compile.
#ifndef SANOV_CORE_DESIGN_TABLE_H
#define SANOV_CORE_DESIGN_TABLE_H

#include <cstddef>
#include <vector>

#include "../family/loops.h"

namespace sanov::design {

using Size = std::size_t;
using Sizes = std::vector<Size>;
using Doubles = std::vector<double>;

// Column-major, and padded with zeros in both directions.
class Table {
 public:
  Table() = default;
  Table(Size rows, Size columns);

  Size rows() const { return rows_; }
  Size columns() const { return columns_; }
  Size stride() const { return stride_; }

  double* column(Size j) { return values_.data() + j * stride_; }
  const double* column(Size j) const { return values_.data() + j * stride_; }
  double& operator()(Size i, Size j) { return column(j)[i]; }
  double operator()(Size i, Size j) const { return column(j)[i]; }

  // Keeps the entries if the shape is already this, so that inner loops allocate nothing.
  void reshape(Size rows, Size columns) {
    if (rows != rows_ || columns != columns_) *this = Table(rows, columns);
  }

  void add(double factor, const Table& other);
  void add_to_diagonal(double value);
  void scale(double factor);
  double trace() const;
  Table take_rows(const Sizes& rows) const;
  Table take_columns(const Sizes& columns) const;

 private:
  Size rows_ = 0;
  Size columns_ = 0;
  Size stride_ = 0;
  Doubles values_;
};

inline double dot(Size size, const double* x, const double* y) {
  return sum(size, [=](Size i) { return x[i] * y[i]; });
}

inline void add_multiple(Size size, double factor, const double* x, double* y) {
  fill(size, y, [=](Size i) { return y[i] + factor * x[i]; });
}

Sizes sequence(Size count, Size first = 0);
double median(Doubles values);

Table identity(Size size);
double dot(const Table& left, const Table& right);  // Of all their entries.
Doubles column_norms(const Table& table);

void multiply(const Table& left, const Table& right, Table& product);
Table operator*(const Table& left, const Table& right);
void transpose(const Table& table, Table& result);
Table transposed(const Table& table);
Table gram(const Table& table);  // table' table

// table' diag(weights) table. There is a weight for each row, and for the padding.
void weighted_gram(const Table& table, const Doubles& weights, Table& result);

// Inverts an upper triangle in place.
void invert_triangle(Table& upper);

// Turns a positive definite matrix S into the upper triangle R for which R' S R is the identity.
void to_inverse_root(Table& matrix);
Table inverse_root(Table matrix);

struct Spectrum {
  Doubles values;  // Largest first.
  Table vectors;
};

// Of a positive semidefinite matrix.
Spectrum spectrum(Table matrix);

}  // namespace sanov::design

#endif
