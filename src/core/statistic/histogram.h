// Counts in bins that need no range. A bin is the doubles that agree in their leading bits, so its
// width is in proportion to its distance from zero, coarser bins nest, and every edge is exact.
#ifndef SANOV_CORE_HISTOGRAM_H
#define SANOV_CORE_HISTOGRAM_H

#include <cstdint>
#include <vector>

#include "../kernel/base.h"

namespace sanov {

// A histogram has 2^resolution bins between a number and its double.
constexpr int kFinestResolution = 32;

struct Histogram {
  std::vector<double> edges;  // The lower ends of the occupied bins, in increasing order.
  std::vector<double> counts;
  double zeros = 0;
  int resolution = kFinestResolution;
  bool is_whole = true;  // Whether every value was a whole number.
};

// The least number above the bin that starts at `edge`.
double upper_edge(double edge, int resolution);

// Finds the finest histogram that has at most `size` counts. It depends only on the set of values.
class HistogramCounter {
 public:
  explicit HistogramCounter(Index size) : size_(size) {}

  void add(double x, double weight);
  void add(const Histogram& other, double weight);

  // Leaves the counter empty.
  Histogram take();

 private:
  struct Bin {
    std::int64_t key;
    double count;
  };

  void count(double x, double weight);
  void insert(std::int64_t key, double weight);
  // Sorts the bins, and joins them until they are few enough and no finer than `resolution`.
  void coarsen(int resolution);
  void index();

  Index size_;
  Histogram result_;
  std::vector<Bin> bins_;
  // An open-addressed table of places in bins_, which is at most a quarter full.
  std::vector<std::int32_t> slots_;
  int slot_bits_ = 0;
};

}  // namespace sanov

#endif
