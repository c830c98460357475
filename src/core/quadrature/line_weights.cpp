// The sums of an integral, and their errors. Its rounds are in line_integral.cpp.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "../family/special.h"
#include "line_integral.h"

namespace sanov {
namespace {

// The relative error of a value is this times the size of its log.
constexpr double kLogRounding = 16 * std::numeric_limits<double>::epsilon();
constexpr double kMostNoiseOnSlopes = 1e-3;

// Between the nodes a polynomial may miss by this many times its last coefficients.
constexpr double kInterpolationSlack = 30;

// The share of a piece that lies between two nodes, at most.
constexpr double kNodeGap = 0.125;

// A value at the edge of the panels or beyond may hold for this share of its distance from the
// mass.
constexpr double kReach = 0.25;

// The panel around a surprising point reaches this share of the width that was there.
constexpr double kZoom = 0.005;
constexpr double kFewestCounts = 8;

// A function is a power of the distance if two estimates of that power agree this well.
constexpr double kPowerAgreement = 0.01;

// A mass that falls no faster than this power of the distance has no finite sum.
constexpr double kLeastPower = 1e-11;

double share_of(double log_mass, double log_total) {
  return std::isfinite(log_mass) ? std::exp(log_mass - log_total) : 0;
}

// Logs may also be huge because the nodes lie far down the slopes of a peak. Then they differ by
// much more than their rounding, which must not pass for the reason why the masses are rough.
double noise_of(const std::vector<double>& log_masses, double top) {
  const double noise = kLogRounding * std::abs(top);
  if (noise < kMostNoiseOnSlopes) return noise;
  const auto is_level = [&](double value) { return top - value < noise / kMostNoiseOnSlopes; };
  const bool is_flat = std::count_if(log_masses.begin(), log_masses.end(), is_level) > 2;
  return is_flat ? noise : kMostNoiseOnSlopes;
}

}  // namespace

void LineIntegral::weigh() {
  const std::vector<double>& nodes = segments_->points();
  shares_.resize(nodes.size());
  double top = -kEndless;
  for (std::size_t i = 0, seen = 0; i < nodes.size(); ++i) {
    while (seen > 0 && points_[seen] > nodes[i]) --seen;
    while (points_[seen] < nodes[i]) ++seen;
    shares_[i] = values_[seen] + std::log(segments_->weights()[i]);
    if (std::isfinite(shares_[i])) top = std::max(top, shares_[i]);
  }
  noise_ = top > -kEndless ? noise_of(shares_, top) : 0;
  for (double& share : shares_) share = share_of(share, top);
  log_total_ = top;
  remainder_error_ = 0;
  error_ = segments_->error(shares_.data(), noise_);
  if (top == -kEndless) return;
  for (const Segments::Piece& piece : segments_->pieces()) {
    for (const Side side : kSides) weigh_remainder(piece, side);
  }
  const double sum = std::accumulate(shares_.begin(), shares_.end(), 0.0);
  for (double& share : shares_) share /= sum;
  log_total_ += std::log(sum);
  remainder_error_ /= sum;
  error_ = error_ / sum + remainder_error_;
}

// Three points from which to extrapolate beyond the reach of doubles, the outermost first; or none.
std::vector<double> LineIntegral::remainder_points(const Segments::Piece& piece, Side side) const {
  const bool is_lower = side == Side::kLower;
  const double end = is_lower ? piece.place.from : piece.place.to;
  if (piece.closed == side) {
    const double step = (is_lower ? piece.place.to : piece.place.from) - end;
    return {end + step, end + step / 2, end + step / 4};
  }
  const bool is_last =
      &piece == &(is_lower ? segments_->pieces().front() : segments_->pieces().back());
  if (is_last && segments_->is_spent(side)) return {end, end / 2, end / 4};
  return {};
}

// A pole or a heavy tail can hold mass where no double is. There the function is taken to go on as
// a power of the distance. That mass is given to the piece's nodes.
void LineIntegral::weigh_remainder(const Segments::Piece& piece, Side side) {
  const std::vector<double> x = remainder_points(piece, side);
  if (x.empty() || log_total_ == kEndless) return;
  const bool is_pole = piece.closed == side;
  const double origin = is_pole ? segments_->range(piece.segment)[side] : 0;
  const auto log_distance = [&](std::size_t i) { return std::log(std::abs(x[i] - origin)); };
  const auto power = [&](std::size_t i) {
    const double run = std::log((x[i] - origin) / (x[i + 1] - origin));
    return ((log_value(x[i]) - log_value(x[i + 1])) / run + 1) * (is_pole ? 1 : -1);
  };
  const double edge = share_of(log_value(x[0]) + log_distance(0), log_total_);
  // The power changes by half as much at each step, so it has twice the first step to go.
  const double mismatch = 2 * std::abs(power(0) - power(1));
  double* own = &shares_[piece.first];
  const double held = std::accumulate(own, own + piece.count, 0.0);
  if (!(mismatch < kPowerAgreement)) {
    remainder_error_ += is_pole ? piece.rule->error(own, noise_).size : edge;
  } else if (power(0) < std::max(kLeastPower, mismatch)) {
    if (edge > line_.tolerance) log_total_ = kEndless;
  } else if (held > 0) {
    const double remainder = edge / power(0);
    for (std::size_t i = 0; i < piece.count; ++i) own[i] *= remainder / held + (is_pole ? 0 : 1);
    remainder_error_ += remainder * mismatch / power(0);
  }
}

// The most surprising point of each piece, and any beyond the pieces that have mass around them.
std::vector<LineIntegral::Surprise> LineIntegral::surprises() const {
  std::vector<Surprise> found;
  if (log_total_ == kEndless) return found;
  const double allowed = std::max(line_.tolerance, error_);
  const auto mass_at = [&](std::size_t i, double width) {
    return share_of(values_[i] + std::log(std::abs(width)), log_total_);
  };
  const auto worst = [&](Interval stretch, const auto& excess) {
    std::optional<double> x;
    double most = 0;
    auto i = static_cast<std::size_t>(
        std::lower_bound(points_.begin(), points_.end(), stretch.lower) - points_.begin());
    for (; i < points_.size() && points_[i] <= stretch.upper; ++i) {
      const double size = values_[i] < kEndless ? excess(i) : 0;
      if (size > most) x = points_[i];
      most = std::max(most, size);
    }
    return x;
  };
  const std::vector<Segments::Piece>& pieces = segments_->pieces();
  for (const Segments::Piece& piece : pieces) {
    if (piece.rule == nullptr || piece.closed || is_last_of_spent(piece)) continue;
    const double* own = &shares_[piece.first];
    const double slack = kInterpolationSlack * piece.rule->error(own, noise_).ripple;
    const double* node = &segments_->points()[piece.first];
    const double* const end = node + piece.count;
    const auto x = worst(inside(piece), [&](std::size_t i) {
      while (node != end && *node < points_[i]) ++node;
      if (node != end && *node == points_[i]) return 0.0;
      const double seen = mass_at(i, piece.place.width_at(points_[i]));
      const double expected = piece.rule->interpolate(own, piece.place.share_at(points_[i]));
      return std::abs(seen - expected) - slack - noise_ * std::abs(expected) - allowed / kNodeGap;
    });
    if (!x) continue;
    const double width =
        std::max(kZoom * piece.place.width_at(*x), line_.is_whole ? kFewestCounts : 0);
    const Interval around{std::max(*x - width, piece.place.from),
                          std::min(*x + width, piece.place.to)};
    found.push_back({around, &piece});
  }
  const double heaviest =
      segments_->points()[std::max_element(shares_.begin(), shares_.end()) - shares_.begin()];
  for (const Side side : kSides) {
    if (std::isfinite(line_.range[side]) || segments_->is_spent(side)) continue;
    Interval beyond;
    beyond[opposite(side)] = inside(side == Side::kLower ? pieces.front() : pieces.back())[side];
    const auto reach = [&](double x) { return kReach * std::abs(x - heaviest); };
    const auto x =
        worst(beyond, [&](std::size_t i) { return mass_at(i, reach(points_[i])) - allowed; });
    if (!x) continue;
    beyond[opposite(side)] = *x;
    beyond[side] = *x + outward(side) * reach(*x);
    found.push_back({beyond, nullptr});
  }
  return found;
}

bool LineIntegral::is_last_of_spent(const Segments::Piece& piece) const {
  return (&piece == &segments_->pieces().front() && segments_->is_spent(Side::kLower)) ||
         (&piece == &segments_->pieces().back() && segments_->is_spent(Side::kUpper));
}

}  // namespace sanov
