// The one source of every kernel. Define SANOV_LANES and SANOV_TARGET, then include it.
#ifndef SANOV_CORE_KERNEL_BODY_H
#define SANOV_CORE_KERNEL_BODY_H

#include <cmath>

#include "kernel.h"
#include "kernel_lanes.h"

namespace sanov {

// Cells are taken a block at a time, so that each is read from memory once and reused from cache.
constexpr Size kBlock = 512;

SANOV_INLINE Size smaller(Size a, Size b) { return a < b ? a : b; }

// Four running extremes of each kind hide the time that a comparison takes.
template <bool kLeastToo>
SANOV_INLINE Range range_of(const double* values, Size size) {
  if (size == 0) return {-kNoWeight, kNoWeight};
  const Lanes first = all(values[0]);
  Lanes least[4] = {first, first, first, first};
  Lanes most[4] = {first, first, first, first};
  Size i = 0;
  for (; i + 4 * kLanes <= size; i += 4 * kLanes) {
#pragma GCC unroll 4
    for (Size v = 0; v < 4; ++v) {
      const Lanes value = load(values + i + v * kLanes);
      if (kLeastToo) least[v] = lesser(least[v], value);
      most[v] = larger(most[v], value);
    }
  }
  for (; i < size; i += kLanes) {
    const Lanes value =
        i + kLanes <= size ? load(values + i) : load_part(values + i, size - i, values[i]);
    least[0] = lesser(least[0], value);
    most[0] = larger(most[0], value);
  }
  return {-largest_of(-lesser(lesser(least[0], least[1]), lesser(least[2], least[3]))),
          largest_of(larger(larger(most[0], most[1]), larger(most[2], most[3])))};
}

SANOV_INLINE double exponentiate(const double* values, Size size, double shift, double* weights) {
  Lanes sum{};
  Size i = 0;
#pragma GCC unroll 2
  for (; i + kLanes <= size; i += kLanes) {
    const Lanes weight = exp_of(load(values + i) - shift);
    store(weights + i, weight);
    sum += weight;
  }
  if (i < size) {
    const Lanes weight = exp_of(load_part(values + i, size - i, kNoWeight) - shift);
    store_part(weights + i, size - i, weight);
    sum += weight;
  }
  return sum_of(sum);
}

// Adds three columns against three to the lower triangle: nine sums fit in any set of registers.
template <bool kDiagonal>
SANOV_INLINE void add_tile(Columns z, Size size, const double* weights, Size row, Size column,
                           double* gram) {
  const double* left[3];
  const double* right[3];
  Lanes sums[3][3] = {};
#pragma GCC unroll 3
  for (Size a = 0; a < 3; ++a) {
    left[a] = z.data + smaller(row + a, z.count - 1) * z.rows;
    right[a] = kDiagonal ? left[a] : z.data + (column + a) * z.rows;
  }
  for (Size i = 0; i < size; i += kLanes) {
    const Lanes weight = load(weights + i);
#pragma GCC unroll 3
    for (Size a = 0; a < 3; ++a) {
      const Lanes weighted = weight * load(left[a] + i);
#pragma GCC unroll 3
      for (Size b = 0; b < 3; ++b) {
        if (!kDiagonal || b <= a) sums[a][b] += weighted * load(right[b] + i);
      }
    }
  }
#pragma GCC unroll 3
  for (Size a = 0; a < 3; ++a) {
#pragma GCC unroll 3
    for (Size b = 0; b < 3; ++b) {
      if (row + a < z.count && (!kDiagonal || b <= a)) {
        gram[row + a + (column + b) * z.count] += sum_of(sums[a][b]);
      }
    }
  }
}

SANOV_INLINE void add_block(Columns z, Size start, Size size, const double* weights, double* gram) {
  z.data += start;
  for (Size row = 0; row < z.count; row += 3) {
    for (Size column = 0; column < row; column += 3) {
      add_tile<false>(z, size, weights, row, column, gram);
    }
    add_tile<true>(z, size, weights, row, row, gram);
  }
}

SANOV_INLINE void scale_and_mirror(double* gram, Size count, double factor) {
  for (Size column = 0; column < count; ++column) {
    for (Size row = column; row < count; ++row) {
      gram[column + row * count] = gram[row + column * count] *= factor;
    }
  }
}

// Writes base + z * multipliers for one block, and returns its largest value.
SANOV_INLINE double exponents_of(const double* base, Columns z, Size start, Size size,
                                 const double* multipliers, double* exponents) {
  constexpr Size kVectors = padded(1) / kLanes;
  Lanes largest = all(kNoWeight);
  for (Size i = 0; i < size; i += padded(1)) {
    Lanes sums[kVectors];
#pragma GCC unroll 4
    for (Size v = 0; v < kVectors; ++v) sums[v] = load(base + start + i + v * kLanes);
    for (Size j = 1; j < z.count; ++j) {
      const double* column = z.data + j * z.rows + start + i;
#pragma GCC unroll 4
      for (Size v = 0; v < kVectors; ++v) sums[v] += multipliers[j] * load(column + v * kLanes);
    }
    Lanes local = sums[0];
#pragma GCC unroll 4
    for (Size v = 0; v < kVectors; ++v) {
      store(exponents + i + v * kLanes, sums[v]);
      local = larger(local, sums[v]);
    }
    largest = larger(largest, local);
  }
  return largest_of(largest);
}

static SANOV_TARGET double tilt(const double* base, Columns z, const double* multipliers,
                                double* moments) {
  alignas(64) double weights[kBlock];
  for (Size i = 0; i < z.count * z.count; ++i) moments[i] = 0;
  double shift = kNoWeight;
  for (Size start = 0; start < z.rows; start += kBlock) {
    const Size size = smaller(kBlock, z.rows - start);
    const double largest = exponents_of(base, z, start, size, multipliers, weights);
    if (largest <= shift + kSmallestExponent) continue;
    if (largest > shift) {
      if (start > 0) scale_and_mirror(moments, z.count, std::exp(shift - largest));
      shift = largest;
    }
    exponentiate(weights, size, shift, weights);
    add_block(z, start, size, weights, moments);
  }
  const double total = moments[0];
  scale_and_mirror(moments, z.count, 1 / total);
  return shift + std::log(total);
}

static SANOV_TARGET void gram(Columns z, const double* weights, double* sums) {
  for (Size i = 0; i < z.count * z.count; ++i) sums[i] = 0;
  for (Size start = 0; start < z.rows; start += kBlock) {
    add_block(z, start, smaller(kBlock, z.rows - start), weights + start, sums);
  }
  scale_and_mirror(sums, z.count, 1);
}

// Eight rows and a few columns at a time, whose sums fit in the registers.
static SANOV_TARGET void multiply(Columns z, const double* right, Size columns, double* product) {
  constexpr Size kVectors = padded(1) / kLanes;
  constexpr Size kColumns = kLanes > 2 ? 4 : 2;
  for (Size first = 0; first < columns; first += kColumns) {
    Size column[kColumns];
    for (Size c = 0; c < kColumns; ++c) column[c] = smaller(first + c, columns - 1);
    for (Size row = 0; row < z.rows; row += padded(1)) {
      Lanes sums[kColumns * kVectors] = {};
      for (Size j = 0; j < z.count; ++j) {
#pragma GCC unroll 8
        for (Size s = 0; s < kColumns * kVectors; ++s) {
          sums[s] += right[j + column[s / kVectors] * z.count] *
                     load(z.data + j * z.rows + row + s % kVectors * kLanes);
        }
      }
#pragma GCC unroll 8
      for (Size s = 0; s < kColumns * kVectors; ++s) {
        store(product + column[s / kVectors] * z.rows + row + s % kVectors * kLanes, sums[s]);
      }
    }
  }
}

// Three rows of U at a time. What is not yet known of U is zero, so sums may run to a whole vector.
static SANOV_TARGET bool cholesky(double* matrix, Size size, const double* minus_ones,
                                  double* upper) {
  const Columns u{upper, padded(size), size};
  for (Size first = 0; first < size; first += 3) {
    add_tile<true>(u, padded(first), minus_ones, first, first, matrix);
    for (Size row = first + 3; row < size; row += 3) {
      add_tile<false>(u, padded(first), minus_ones, row, first, matrix);
    }
    for (Size j = first; j < smaller(first + 3, size); ++j) {
      double* column = matrix + j * size;
      for (Size k = first; k < j; ++k) {
        const double* earlier = matrix + k * size;
        for (Size i = j; i < size; ++i) column[i] -= earlier[j] * earlier[i];
      }
      if (!(column[j] > 0)) return false;
      const double scale = 1 / std::sqrt(column[j]);
      for (Size i = j; i < size; ++i) upper[j + i * u.rows] = column[i] *= scale;
    }
  }
  return true;
}

static SANOV_TARGET Range range(const double* values, Size size) {
  return range_of<true>(values, size);
}

static SANOV_TARGET double log_sum_exp(const double* values, Size size) {
  const double shift = range_of<false>(values, size).most;
  if (shift == kNoWeight) return shift;
  alignas(64) double weights[kBlock];
  double total = 0;
  for (Size start = 0; start < size; start += kBlock) {
    total += exponentiate(values + start, smaller(kBlock, size - start), shift, weights);
  }
  return shift + std::log(total);
}

static SANOV_TARGET double exp_in_place(double* values, Size size, double shift) {
  return exponentiate(values, size, shift, values);
}

static SANOV_TARGET void log1p_in_place(double* values, Size size, double factor) {
  Size i = 0;
#pragma GCC unroll 2
  for (; i + kLanes <= size; i += kLanes) store(values + i, factor * log1p_of(load(values + i)));
  if (i < size) {
    store_part(values + i, size - i, factor * log1p_of(load_part(values + i, size - i, 0)));
  }
}

static SANOV_TARGET void log1p_square(const double* x, Size size, double centre, double rate,
                                      double factor, double* out) {
  Size i = 0;
#pragma GCC unroll 2
  for (; i + kLanes <= size; i += kLanes) {
    const Lanes z = (load(x + i) - centre) * rate;
    store(out + i, factor * log1p_of(z * z));
  }
  if (i < size) {
    const Lanes z = (load_part(x + i, size - i, centre) - centre) * rate;
    store_part(out + i, size - i, factor * log1p_of(z * z));
  }
}

// One logarithm serves a product of many terms. Each product is held less one, to keep the digits
// of small terms.
static SANOV_TARGET double sum_log1p_square(const double* x, Size size, double centre,
                                            double rate) {
  constexpr Size kProducts = 4;
  constexpr Size kStride = kProducts * kLanes;
  constexpr Size kTerms = 16;
  Lanes sum{};
  Size i = 0;
  while (i + kStride <= size) {
    Lanes products[kProducts] = {};
    for (const Size end = smaller(size, i + kTerms * kStride); i + kStride <= end; i += kStride) {
#pragma GCC unroll 4
      for (Size v = 0; v < kProducts; ++v) {
        const Lanes z = (load(x + i + v * kLanes) - centre) * rate;
        products[v] += z * z * (1.0 + products[v]);
      }
    }
    for (const Lanes& product : products) sum += log1p_of(product);
  }
  for (; i < size; i += kLanes) {
    const Lanes z = (load_part(x + i, smaller(kLanes, size - i), centre) - centre) * rate;
    sum += log1p_of(z * z);
  }
  return sum_of(sum);
}

static constexpr Kernel make_kernel(const char* name) {
  return {name,        tilt,         gram,           multiply,     cholesky,        range,
          log_sum_exp, exp_in_place, log1p_in_place, log1p_square, sum_log1p_square};
}

}  // namespace sanov

#endif
