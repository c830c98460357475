#include "cumulative.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace sanov {
namespace {

// A normal's tails at steps of 2.4 standard deviations.
constexpr double kLandmarkTails[] = {8.2e-3, 7.9e-7, 3e-13};

// The outermost landmarks leave out this share of the tolerance.
constexpr double kLeftOut = 1e-3;

constexpr double kOuterTail = 1e-9;
constexpr double kQuartile = 0.25;

constexpr int kMostSteps = 60;
constexpr double kShareTolerance = 1e-10;

}  // namespace

Cumulative::Cumulative(const LineIntegral& integral, bool is_whole)
    : pieces_(integral.segments().pieces()),
      shares_(integral.shares()),
      is_whole_(is_whole),
      below_(pieces_.size() + 1),
      above_(pieces_.size() + 1) {
  for (const Segments::Piece& piece : pieces_) {
    const double* own = &shares_[piece.first];
    masses_.push_back(std::accumulate(own, own + piece.count, 0.0));
  }
  std::partial_sum(masses_.begin(), masses_.end(), below_.begin() + 1);
  std::partial_sum(masses_.rbegin(), masses_.rend(), above_.rbegin() + 1);
}

std::size_t Cumulative::piece_at(double x) const {
  const auto ends_before = [](const Segments::Piece& piece, double y) {
    return piece.place.to < y;
  };
  return std::lower_bound(pieces_.begin(), pieces_.end() - 1, x, ends_before) - pieces_.begin();
}

// Between two shares of the way along the piece. Each count is spread over a unit around it.
double Cumulative::mass_between(std::size_t piece, double from, double to) const {
  const Segments::Piece& own = pieces_[piece];
  const double* shares = &shares_[own.first];
  double sum = 0;
  if (own.rule == nullptr) {
    const auto count = static_cast<double>(own.count);
    for (std::size_t i = 0; i < own.count; ++i) {
      const auto start = static_cast<double>(i);
      sum += shares[i] *
             std::max(std::min(to * count, start + 1) - std::max(from * count, start), 0.0);
    }
    return sum;
  }
  static const GaussRule exact = gauss_legendre(kPanelSize / 2);
  for (std::size_t i = 0; i < exact.nodes.size(); ++i) {
    sum += exact.weights[i] * own.rule->interpolate(shares, from + (to - from) * exact.nodes[i]);
  }
  return std::clamp(sum * (to - from), 0.0, mass(piece));
}

double Cumulative::tail(double x, Side side) const {
  if (is_whole_) x = std::floor(x) + 0.5;
  const std::size_t piece = piece_at(x);
  const Panel& place = pieces_[piece].place;
  const double share = place.share_at(std::clamp(x, place.from, place.to));
  return side == Side::kLower ? below_[piece] + mass_between(piece, 0, share)
                              : above_[piece + 1] + mass_between(piece, share, 1);
}

std::size_t Cumulative::piece_with(double p, Side side) const {
  if (side == Side::kLower) {
    return std::lower_bound(below_.begin() + 1, below_.end() - 1, p) - below_.begin() - 1;
  }
  return std::upper_bound(above_.begin() + 1, above_.end() - 1, p, std::greater<>()) -
         above_.begin() - 1;
}

// Each node's mass is spread over as much of the piece as its weight.
double Cumulative::rough_quantile(double p, Side side) const {
  const bool is_lower = side == Side::kLower;
  const std::size_t piece = piece_with(p, side);
  const Segments::Piece& own = pieces_[piece];
  double rest = p - (is_lower ? below_[piece] : above_[piece + 1]);
  double share = 0;
  for (std::size_t step = 0; step < own.count && rest > 0; ++step) {
    const std::size_t i = is_lower ? step : own.count - 1 - step;
    const double weight =
        own.rule != nullptr ? own.rule->weight(i) : 1 / static_cast<double>(own.count);
    share += weight * std::min(rest / shares_[own.first + i], 1.0);
    rest -= shares_[own.first + i];
  }
  const double x = own.place.at(is_lower ? share : 1 - share);
  if (!is_whole_) return x;
  return std::clamp(std::round(x), std::ceil(own.place.from), std::floor(own.place.to));
}

// Newton's method within the piece, with a bisection wherever that would leave the bracket.
double Cumulative::quantile(double p, Side side) const {
  const bool is_lower = side == Side::kLower;
  const std::size_t piece = piece_with(p, side);
  const Segments::Piece& own = pieces_[piece];
  const double* shares = &shares_[own.first];
  const double rest = p - (is_lower ? below_[piece] : above_[piece + 1]);
  Interval bracket{0, 1};
  double share = 0.5;
  for (int step = 0; step < kMostSteps; ++step) {
    const double excess =
        is_lower ? mass_between(piece, 0, share) - rest : rest - mass_between(piece, share, 1);
    (excess < 0 ? bracket.lower : bracket.upper) = share;
    const auto count = static_cast<double>(own.count);
    const double slope = own.rule != nullptr
                             ? own.rule->interpolate(shares, share)
                             : count * shares[static_cast<std::size_t>(share * count)];
    const double move = excess / slope;
    if (std::abs(move) < kShareTolerance || bracket.upper - bracket.lower < kShareTolerance) break;
    share = bracket.holds(share - move) ? share - move : (bracket.lower + bracket.upper) / 2;
  }
  const double x = own.place.at(share);
  return is_whole_ ? std::round(x) : x;
}

double Cumulative::error(double x) const {
  const std::size_t piece = piece_at(x);
  const Segments::Piece& own = pieces_[piece];
  if (own.rule == nullptr) return 0;
  // A sum over counts differs from the integral by about a count's change in mass.
  const double width = own.place.to - own.place.from;
  return own.rule->error(&shares_[own.first], 0).ripple +
         (is_whole_ ? mass(piece) / (width * width) : 0);
}

std::vector<double> Cumulative::landmarks(double tolerance) const {
  std::vector<double> landmarks{rough_quantile(0.5, Side::kLower)};
  for (const Side side : kSides) {
    for (const double p : kLandmarkTails) {
      if (p > tolerance) landmarks.push_back(rough_quantile(p, side));
    }
    landmarks.push_back(rough_quantile(kLeftOut * tolerance, side));
  }
  std::sort(landmarks.begin(), landmarks.end());
  return landmarks;
}

std::vector<double> Cumulative::peaks() const {
  const auto height = [&](std::size_t i) {
    return i < pieces_.size() ? mass(i) / (pieces_[i].place.to - pieces_[i].place.from) : 0;
  };
  std::vector<double> peaks;
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    const bool is_peak = height(i) > height(i - 1) && height(i) >= height(i + 1);
    if (is_peak) peaks.push_back(pieces_[i].place.at(0.5));
  }
  return peaks;
}

double Cumulative::spread() const {
  return rough_quantile(kQuartile, Side::kUpper) - rough_quantile(kQuartile, Side::kLower);
}

Interval Cumulative::surroundings() const {
  const double margin = spread() + (is_whole_ ? 0.5 : 0);
  return {rough_quantile(kOuterTail, Side::kLower) - margin,
          rough_quantile(kOuterTail, Side::kUpper) + margin};
}

std::size_t Cumulative::pieces_with(double least_mass) const {
  return std::count_if(masses_.begin(), masses_.end(), [&](double m) { return m > least_mass; });
}

}  // namespace sanov
