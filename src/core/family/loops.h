// Loops over the points at which a density is evaluated. They take four points at a time, which
// compilers vectorise even at the optimisation level that R asks for.
#ifndef SANOV_CORE_LOOPS_H
#define SANOV_CORE_LOOPS_H

#include <array>
#include <cstddef>
#include <vector>

namespace sanov {

// out[i] = value(i). `value` should capture by copy, or it may alias `out`.
template <class Value>
void fill(std::size_t size, double* out, Value value) {
  std::size_t i = 0;
  for (; i + 4 <= size; i += 4) {
    const std::array<double, 4> block{value(i), value(i + 1), value(i + 2), value(i + 3)};
    out[i] = block[0];
    out[i + 1] = block[1];
    out[i + 2] = block[2];
    out[i + 3] = block[3];
  }
  for (; i < size; ++i) out[i] = value(i);
}

template <class Value>
double sum(std::size_t size, Value value) {
  std::array<double, 4> sums{};
  std::size_t i = 0;
  for (; i + 4 <= size; i += 4) {
    sums = {sums[0] + value(i), sums[1] + value(i + 1), sums[2] + value(i + 2),
            sums[3] + value(i + 3)};
  }
  for (; i < size; ++i) sums[0] += value(i);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

inline double sum(const std::vector<double>& values) {
  return sum(values.size(), [value = values.data()](std::size_t i) { return value[i]; });
}

inline void add_constant(std::size_t size, double* out, double constant) {
  fill(size, out, [=](std::size_t i) { return out[i] + constant; });
}

}  // namespace sanov

#endif
