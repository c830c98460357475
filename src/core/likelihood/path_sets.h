// A list of sets of paths. Each has a total weight, and the mean and covariance of its sums under
// those weights. They multiply and add as the entries of a transition matrix do.
#ifndef SANOV_CORE_PATH_SETS_H
#define SANOV_CORE_PATH_SETS_H

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

#include "../family/special.h"
#include "../kernel/base.h"

namespace sanov {

// `kSize` is the number of sums, or Eigen::Dynamic.
template <int kSize>
class PathSets {
 public:
  using Mean = Eigen::Matrix<double, kSize, 1>;
  using Covariance = Eigen::Matrix<double, kSize, kSize>;

  // All are empty at first.
  PathSets(Index count, Index size)
      : size_(size), data_(Matrix::Zero(kMean + size + size * size, count)) {
    data_.row(kExponent).setConstant(-kInfinity);
    joint_.setZero(size);
    first_.setZero(size);
    second_.setZero(size, size);
  }

  bool is_empty(Index i) const { return exponent(i) == -kInfinity; }
  double log_weight(Index i) const { return kLogBase * exponent(i) + std::log(mantissa(i)); }
  Eigen::Map<const Mean> mean(Index i) const { return {entry(i) + kMean, size()}; }
  Eigen::Map<const Covariance> covariance(Index i) const {
    return {entry(i) + kMean + size(), size(), size()};
  }

  // log_weight(i) less that of `other`, without the rounding of either.
  double log_ratio(Index i, const PathSets& other) const {
    return kLogBase * (exponent(i) - other.exponent(i)) + std::log(mantissa(i) / other.mantissa(i));
  }

  // One path alone.
  template <typename Sums>
  void set(Index i, double log_weight, const Sums& sums) {
    const double power = std::ceil(log_weight / kLogBase);
    data_(kExponent, i) = power;
    data_(kMantissa, i) = std::exp(std::clamp(log_weight - power * kLogBase, -kLogBase, 0.0));
    data_.col(i).segment(kMean, size()) = sums;
  }

  void clear(Index i) { data_(kExponent, i) = -kInfinity; }

  // Makes set `i` the union, for each `j` from `begin` to `end`, of the paths of left[j] followed
  // by those of right[next(j)]. Eigen's loops must be inlined for the sums to stay in registers.
  template <typename Next>
  [[gnu::flatten]] void set_product(Index i, const PathSets& left, Index begin, Index end,
                                    const PathSets& right, Next next) {
    double top = -kInfinity;
    for (Index j = begin; j < end; ++j)
      top = std::max(top, left.exponent(j) + right.exponent(next(j)));
    if (top == -kInfinity) return clear(i);
    double total = 0;
    Scratch<Mean> joint = joint_;
    Scratch<Mean> first = first_;
    Scratch<Covariance> second = second_;
    first.setZero();
    second.setZero();
    for (Index j = begin; j < end; ++j) {
      const Index k = next(j);
      const double below = top - (left.exponent(j) + right.exponent(k));
      if (!(below < static_cast<double>(kPowers.size()))) continue;
      const double weight = left.mantissa(j) * right.mantissa(k) * kPowers[static_cast<int>(below)];
      joint = left.mean(j) + right.mean(k);
      total += weight;
      first += weight * joint;
      second += weight *
                (left.covariance(j) + right.covariance(k) + joint.lazyProduct(joint.transpose()));
    }
    double* out = data_.data() + i * width();
    first *= 1 / total;
    Eigen::Map<Mean>(out + kMean, size()) = first;
    Eigen::Map<Covariance>(out + kMean + size(), size(), size()) =
        second * (1 / total) - first.lazyProduct(first.transpose());
    for (; total > 1; ++top) total *= kPowers[1];
    for (; total < kPowers[1]; --top) total /= kPowers[1];
    out[kExponent] = top;
    out[kMantissa] = total;
  }

 private:
  // A weight is mantissa * 2^(128 * exponent), with a mantissa from 2^-128 to 1. It has the range
  // of a logarithm, and needs no exp() to be added. Terms three powers down are lost in rounding.
  static constexpr std::array<double, 3> kPowers{1, 0x1p-128, 0x1p-256};
  static constexpr double kLogBase = 128 * kLogTwo;
  static constexpr Index kExponent = 0;
  static constexpr Index kMantissa = 1;
  static constexpr Index kMean = 2;

  // A copy of fixed size can stay in registers, but one of any size would have to be allocated.
  template <typename Value>
  using Scratch = std::conditional_t<kSize == Eigen::Dynamic, Value&, Value>;

  Index size() const { return kSize == Eigen::Dynamic ? size_ : kSize; }
  Index width() const { return kMean + size() + size() * size(); }
  const double* entry(Index i) const { return data_.data() + i * width(); }
  double exponent(Index i) const { return entry(i)[kExponent]; }
  double mantissa(Index i) const { return entry(i)[kMantissa]; }

  Index size_;
  Matrix data_;
  Mean joint_;
  Mean first_;
  Covariance second_;
};

}  // namespace sanov

#endif
