// The loops that take nearly all the time, compiled once for each instruction set. They see only
// raw pointers, because Eigen must never be compiled under two instruction sets.
#ifndef SANOV_CORE_KERNEL_H
#define SANOV_CORE_KERNEL_H

#include <cstddef>
#include <string>
#include <vector>

// GCC on Windows cannot align the stack for AVX.
#if defined(__x86_64__) && !defined(_WIN32)
#define SANOV_X86_KERNELS
#endif

namespace sanov {

// Columns are padded to whole vectors of the widest kernel, with cells of no weight.
constexpr std::ptrdiff_t padded(std::ptrdiff_t cells) { return (cells + 7) / 8 * 8; }

// A column-major matrix with a padded number of rows.
struct Columns {
  const double* data;
  std::ptrdiff_t rows;
  std::ptrdiff_t count;
};

struct Range {
  double least;
  double most;
};

struct Kernel {
  const char* name;

  // One pass of (12). With w = exp(base + z * multipliers), returns log(sum(w)) and writes the
  // means of z z' under w to `moments`. Column 0 of z must be all ones; its multiplier is ignored.
  double (*tilt)(const double* base, Columns z, const double* multipliers, double* moments);

  // Writes z' diag(weights) z to `gram`.
  void (*gram)(Columns z, const double* weights, double* gram);

  // Writes z * right to `product`. `right` has `columns` columns and is not padded.
  void (*multiply)(Columns z, const double* right, std::ptrdiff_t columns, double* product);

  // Factors the lower triangle of `matrix` as U'U, spoiling it. `upper` has padded rows and starts
  // at zero, and `minus_ones` is as long as its columns. False unless it is positive definite.
  bool (*cholesky)(double* matrix, std::ptrdiff_t size, const double* minus_ones, double* upper);

  // The least and the largest of some values.
  Range (*range)(const double* values, std::ptrdiff_t size);

  // log(sum(exp(values))).
  double (*log_sum_exp)(const double* values, std::ptrdiff_t size);

  // values = exp(values - shift), for values <= shift + 700. Returns their sum.
  double (*exp)(double* values, std::ptrdiff_t size, double shift);

  // values = factor * log(1 + values), for values >= 0.
  void (*log1p)(double* values, std::ptrdiff_t size, double factor);

  // out = factor * log(1 + ((x - centre) * rate)^2).
  void (*log1p_square)(const double* x, std::ptrdiff_t size, double centre, double rate,
                       double factor, double* out);

  // sum(log(1 + ((x - centre) * rate)^2)), or no finite number if the terms are huge.
  double (*sum_log1p_square)(const double* x, std::ptrdiff_t size, double centre, double rate);
};

const Kernel& portable_kernel();
const Kernel& avx2_kernel();
const Kernel& avx512_kernel();

// Those that this processor can run, fastest first.
std::vector<const Kernel*> available_kernels();

const Kernel& kernel();

// Not thread-safe: call it between sweeps.
void use_kernel(const std::string& name);

}  // namespace sanov

#endif
