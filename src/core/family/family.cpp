#include "family.h"

#include <algorithm>
#include <cmath>

#include "loops.h"
#include "special.h"

namespace sanov {
namespace {

// A lower tail whose log is above this has too few digits left for the upper one.
constexpr double kNearlyAll = -1e-3;

// A search stops at a bracket of this relative width.
constexpr double kBracketWidth = 4 * std::numeric_limits<double>::epsilon();

// An end of a bracket. `excess` increases with x, and is zero at the quantile.
struct End {
  double x;
  double excess;
};

// Halves the bracket in orders of magnitude where it spans many, so that any root is soon reached.
double middle(double low, double high) {
  if (low < 0 && high > 0) return 0;
  if (high <= 0) return -middle(-high, -low);
  if (high < 4 * low) return low + (high - low) / 2;
  return std::sqrt(std::max(low, std::numeric_limits<double>::denorm_min())) *
         std::sqrt(std::min(high, std::numeric_limits<double>::max()));
}

double secant(const End& low, const End& high) {
  const double share = low.excess / (low.excess - high.excess);
  const double ratio = high.x / low.x;
  const bool is_wide = ratio > 2 || (ratio > 0 && ratio < 0.5);
  return is_wide ? low.x * std::pow(ratio, share) : low.x + share * (high.x - low.x);
}

// The Illinois method, with a bisection whenever one end has stayed for too long.
template <class Excess>
double find_root(const Excess& excess, End low, End high, bool is_whole) {
  constexpr int kLongestRun = 4;
  const auto is_inside = [&](double x) { return x > low.x && x < high.x; };
  const auto snap = [&](double x) { return is_whole ? std::max(std::floor(x), low.x + 1) : x; };
  int run = 0;  // How often in a row the upper end has moved, or minus that for the lower.
  while (!(high.x - low.x < kBracketWidth * std::min(std::abs(low.x), std::abs(high.x)))) {
    double x = snap(secant(low, high));
    if (std::abs(run) >= kLongestRun || !is_inside(x)) x = snap(middle(low.x, high.x));
    if (!is_inside(x)) break;
    const double value = excess(x);
    if (std::isnan(value)) return value;
    if (!is_whole && std::abs(value) < kBracketWidth) return x;
    const bool is_high = value >= (is_whole ? -kTailSlack : 0);
    run = is_high ? std::max(run, 0) + 1 : std::min(run, 0) - 1;
    (is_high ? high : low) = {x, value};
    if (std::abs(run) > 1) (is_high ? low : high).excess /= 2;
  }
  return high.x;
}

}  // namespace

void Family::log_masses(const double* edges, std::size_t cells, const double* theta,
                        double* out) const {
  std::size_t cell = 0;
  const auto tail_after = [&](double before, Side side) {
    return edges[cell + 1] == edges[cell] ? before : log_tail(edges[cell + 1], theta, side);
  };
  double last = log_tail(edges[0], theta, Side::kLower);
  for (; cell < cells && last <= kNearlyAll; ++cell) {
    const double next = tail_after(last, Side::kLower);
    out[cell] = log_difference(next, last);
    last = next;
  }
  if (cell == cells) return;
  last = log_tail(edges[cell], theta, Side::kUpper);
  for (; cell < cells; ++cell) {
    const double next = tail_after(last, Side::kUpper);
    out[cell] = log_difference(last, next);
    last = next;
  }
}

double Family::quantile(double log_p, const double* theta, Side side) const {
  const Support& support = traits().support;
  if (log_p > -kLogTwo) return quantile(log_complement(log_p), theta, opposite(side));
  if (log_p == -kEndless) return side == Side::kLower ? support.lower : support.upper;
  // The log of a log tail is nearly straight in log(x), for light tails and for heavy ones.
  const auto excess = [&](double x) {
    const double log_ratio = std::log(std::abs(log_tail(x, theta, side) / log_p));
    return side == Side::kLower ? -log_ratio : log_ratio;
  };
  End low{support.lower - (support.is_whole ? 1 : 0), -kEndless};
  End high{support.upper, kEndless};
  const std::vector<double> marks = landmarks(theta);
  for (std::size_t first = 0, last = marks.size(); first < last;) {
    const std::size_t at = (first + last) / 2;
    const End end{marks[at], excess(marks[at])};
    if (end.excess >= -kTailSlack) {
      high = end;
      last = at;
    } else {
      low = end;
      first = at + 1;
    }
  }
  return find_root(excess, low, high, support.is_whole);
}

KernelSum Family::kernel_sum(const std::vector<double>& x) const {
  return [this, density = density_at(x),
          values = std::vector<double>(x.size())](const double* theta) mutable {
    density(theta, values.data());
    return sum(values.size(), [value = values.data(), constant = log_constant(theta)](
                                  std::size_t i) { return value[i] - constant; });
  };
}

}  // namespace sanov
