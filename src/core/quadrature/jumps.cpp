#include "jumps.h"

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

constexpr double kStandsForMissing = -1e100;
constexpr std::size_t kSections = 32;  // Of a bracket, at each call of the function.
constexpr int kRounds = 12;
constexpr int kPasses = 4;
constexpr std::size_t kMostJumps = 400;

struct Bracket {
  double from;
  double to;
  std::size_t component;
  double size;
};

std::vector<double> finite_values(const Components& function, const std::vector<double>& points) {
  std::vector<double> values = function(points);
  for (double& value : values) value = std::isfinite(value) ? value : kStandsForMissing;
  return values;
}

// The gaps across which a component rises by much more or less than the slopes around it suggest.
std::vector<Bracket> suspects(const std::vector<double>& x, const std::vector<double>& values) {
  std::vector<Bracket> brackets;
  const std::size_t gaps = x.size() - 1;
  for (std::size_t i = 0; i < gaps; ++i) {
    for (std::size_t component = 0; component < values.size() / x.size(); ++component) {
      const double* y = values.data() + component * x.size();
      const auto slope = [&](std::size_t k) { return (y[k + 1] - y[k]) / (x[k + 1] - x[k]); };
      const double before = slope(i > 0 ? i - 1 : 1);
      const double after = slope(i + 1 < gaps ? i + 1 : gaps - 2);
      const double usual = std::clamp(slope(i), std::min(before, after), std::max(before, after));
      const double excess = std::abs(slope(i) - usual) * (x[i + 1] - x[i]);
      if (excess > 0.2 * std::abs(y[i + 1] - y[i]) &&
          excess > 1e-9 * (std::abs(y[i]) + std::abs(y[i + 1]))) {
        brackets.push_back({x[i], x[i + 1], component, excess});
        break;
      }
    }
  }
  return brackets;
}

// A smooth rise shrinks with its bracket, and a jump does not.
void narrow(const Components& function, std::vector<Bracket>& brackets, bool is_whole) {
  for (int round = 0; round < kRounds && !brackets.empty(); ++round) {
    std::vector<double> x;
    for (const Bracket& bracket : brackets) {
      for (std::size_t i = 0; i < kSections; ++i) {
        const double place =
            bracket.from + (bracket.to - bracket.from) * (static_cast<double>(i) / kSections);
        x.push_back(std::min(is_whole ? std::round(place) : place, bracket.to));
      }
      x.push_back(bracket.to);
    }
    const std::vector<double> values = finite_values(function, x);
    std::vector<Bracket> kept;
    bool is_done = true;
    for (std::size_t b = 0; b < brackets.size(); ++b) {
      const double* y = values.data() + brackets[b].component * x.size();
      const auto rise = [&](std::size_t i) { return std::abs(y[i + 1] - y[i]); };
      std::size_t steepest = b * (kSections + 1);
      for (std::size_t i = steepest, end = i + kSections; i < end; ++i) {
        if (rise(i) > rise(steepest)) steepest = i;
      }
      if (rise(steepest) < brackets[b].size / 3) continue;
      kept.push_back({x[steepest], x[steepest + 1], brackets[b].component, brackets[b].size});
      is_done &= x[steepest + 1] <=
                 (is_whole ? x[steepest] + 1 : std::nextafter(x[steepest], x[steepest + 1]));
    }
    brackets = kept;
    if (is_done) return;
  }
}

}  // namespace

// Probes on either side of each jump that is found can show another that it hid.
std::vector<double> find_jumps(const Components& function, std::vector<double> probes,
                               bool is_whole) {
  std::vector<double> jumps;
  for (int pass = 0; pass < kPasses && jumps.size() < kMostJumps; ++pass) {
    std::sort(probes.begin(), probes.end());
    probes.erase(std::unique(probes.begin(), probes.end()), probes.end());
    if (probes.size() < 4) break;
    const double first = probes.front();
    const double last = probes.back();
    std::vector<Bracket> brackets = suspects(probes, finite_values(function, probes));
    const auto is_known = [&](const Bracket& bracket) {
      return std::any_of(jumps.begin(), jumps.end(),
                         [&](double x) { return x >= bracket.from && x <= bracket.to; });
    };
    brackets.erase(std::remove_if(brackets.begin(), brackets.end(), is_known), brackets.end());
    const std::vector<double> sorted = probes;
    narrow(function, brackets, is_whole);
    if (brackets.empty()) break;
    for (const Bracket& bracket : brackets) {
      const double jump = (bracket.from + bracket.to) / 2;
      const auto next = std::lower_bound(sorted.begin() + 1, sorted.end() - 1, jump);
      const double step = is_whole ? 1 : 1e-7 * (*next - *(next - 1)) + 1e-13 * std::abs(jump);
      jumps.push_back(jump);
      for (const double steps : {-1.5, -0.5, 0.5, 1.5}) {
        probes.push_back(std::clamp(jump + steps * step, first, last));
      }
    }
  }
  std::sort(jumps.begin(), jumps.end());
  return jumps;
}

}  // namespace sanov
