#include "interpolant.h"

#include <algorithm>
#include <cmath>

namespace sanov::integration {
namespace {

// A stencil leans to one side only where that is this many times smoother.
constexpr double kCentralBias = 4;

// The terms left out are taken to shrink as the last ones did, but by at least this for each pair.
constexpr double kSlowestDecay = 0.8;
constexpr double kSafety = 2;

}  // namespace

Interpolant::Interpolant(const Reals& x, const Reals& y) {
  const Index size = length(x);
  // Divided differences: that of order k from point i is at k * size + i.
  Reals table(kStencil * size, kInfinity);
  std::copy(y.begin(), y.end(), table.begin());
  for (Index k = 1; k < kStencil; ++k) {
    const double* lower = &table[(k - 1) * size];
    for (Index i = 0; i + k < size; ++i) {
      const double difference = (lower[i + 1] - lower[i]) / (x[i + k] - x[i]);
      if (std::isfinite(difference)) table[k * size + i] = difference;
    }
  }
  pieces_.resize(std::max<Index>(size - 1, 0));
  for (Index i = 0; i + 1 < size; ++i) {
    Piece& piece = pieces_[i];
    piece = {{x[i], x[i + 1]}, {y[i], table[size + i]}, 2, kInfinity};
    if (piece.coefficient[1] == kInfinity) {
      piece.coefficient = {-kInfinity};
      continue;
    }
    const double middle = (x[i] + x[i + 1]) / 2;
    std::array<double, kStencil> terms{0, std::abs(y[i + 1] - y[i]) / 2};
    double product = (middle - x[i]) * (middle - x[i + 1]);
    Index first = i;
    for (int k = 2; k < kStencil; ++k) {
      // The table's last entry of each order is infinite, and stands before the next order's first.
      const double left = table[k * size + first - 1];
      const double right = table[k * size + first];
      if (left == kInfinity && right == kInfinity) break;
      const bool needs_left = i - first < first + k - 1 - (i + 1);
      const bool goes_left =
          left < kInfinity && (needs_left ? std::abs(left) <= kCentralBias * std::abs(right)
                                          : kCentralBias * std::abs(left) < std::abs(right));
      piece.node[k] = goes_left ? x[--first] : x[first + k];
      piece.coefficient[k] = goes_left ? left : right;
      terms[k] = std::abs(piece.coefficient[k] * product);
      product *= middle - piece.node[k];
      piece.size = k + 1;
    }
    // Terms go in pairs, since every other one vanishes where the values are symmetric.
    const int last = piece.size - 1;
    const double latest = terms[last] + terms[last - 1];
    const double earlier = last > 3 ? terms[last - 2] + terms[last - 3] : 0;
    const double decay = latest < kSlowestDecay * earlier ? latest / earlier : kSlowestDecay;
    piece.error = last > 3 ? kSafety * latest * decay / (1 - decay) : latest;
  }
}

double Interpolant::at(Index interval, double x) const {
  const Piece& piece = pieces_[interval];
  double sum = piece.coefficient[piece.size - 1];
  for (int k = piece.size - 2; k >= 0; --k) sum = sum * (x - piece.node[k]) + piece.coefficient[k];
  return sum;
}

Index interval_of(const Reals& x, double place) {
  return std::upper_bound(x.begin() + 1, x.end() - 1, place) - x.begin() - 1;
}

}  // namespace sanov::integration
