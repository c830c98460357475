#include "histogram.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>

namespace sanov {
namespace {

constexpr int kFractionBits = 52;
constexpr int kLeastSlotBits = 10;
constexpr std::int32_t kNoBin = -1;

// So many times `size` bins may wait before they are joined.
constexpr Index kBacklog = 4;

// Doubles are in the same order as the integers that their signs and magnitudes spell.
std::int64_t ordinal(double x) {
  const double magnitude = std::abs(x);
  std::int64_t bits = 0;
  std::memcpy(&bits, &magnitude, sizeof bits);
  return x < 0 ? -bits : bits;
}

std::int64_t bin_key(double x, int resolution) {
  return ordinal(x) >> (kFractionBits - resolution);
}

double lower_edge(std::int64_t key, int resolution) {
  const auto shift = static_cast<unsigned>(kFractionBits - resolution);
  const std::uint64_t bits = std::min(static_cast<std::uint64_t>(std::abs(key)) << shift,
                                      static_cast<std::uint64_t>(ordinal(kInfinity)));
  double magnitude = 0;
  std::memcpy(&magnitude, &bits, sizeof magnitude);
  return key < 0 ? -magnitude : magnitude;
}

}  // namespace

double upper_edge(double edge, int resolution) {
  return lower_edge(bin_key(edge, resolution) + 1, resolution);
}

void HistogramCounter::add(double x, double weight) {
  if (x == 0) {
    result_.zeros += weight;
    return;
  }
  result_.is_whole = result_.is_whole && x == std::trunc(x);
  count(x, weight);
}

void HistogramCounter::add(const Histogram& other, double weight) {
  result_.zeros += weight * other.zeros;
  result_.is_whole = result_.is_whole && other.is_whole;
  if (other.resolution < result_.resolution) {
    coarsen(other.resolution);
    index();
  }
  for (Index i = 0; i < length(other.edges); ++i) count(other.edges[i], weight * other.counts[i]);
}

void HistogramCounter::count(double x, double weight) {
  if (4 * bins_.size() >= slots_.size()) {
    if (length(bins_) >= kBacklog * size_) coarsen(result_.resolution);
    index();
  }
  insert(bin_key(x, result_.resolution), weight);
}

void HistogramCounter::insert(std::int64_t key, double weight) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  std::size_t slot = (static_cast<std::uint64_t>(key) * kGoldenRatio) >> (64 - slot_bits_);
  for (; slots_[slot] != kNoBin; slot = (slot + 1) & (slots_.size() - 1)) {
    if (Bin& bin = bins_[slots_[slot]]; bin.key == key) {
      bin.count += weight;
      return;
    }
  }
  slots_[slot] = static_cast<std::int32_t>(bins_.size());
  bins_.push_back({key, weight});
}

void HistogramCounter::index() {
  slot_bits_ = std::max(slot_bits_, kLeastSlotBits);
  while ((std::size_t{1} << slot_bits_) <= 4 * bins_.size()) ++slot_bits_;
  slots_.assign(std::size_t{1} << slot_bits_, kNoBin);
  for (const Bin& bin : std::exchange(bins_, {})) insert(bin.key, bin.count);
}

void HistogramCounter::coarsen(int resolution) {
  std::sort(bins_.begin(), bins_.end(), [](const Bin& a, const Bin& b) { return a.key < b.key; });
  // Two neighbours become one when the highest bit in which they differ is dropped.
  std::array<Index, 64> joined{};
  for (Index i = 1; i < length(bins_); ++i) {
    ++joined[63 - __builtin_clzll(static_cast<std::uint64_t>(bins_[i].key ^ bins_[i - 1].key))];
  }
  Index counts = length(bins_) + (result_.zeros > 0 ? 1 : 0);
  int dropped = 0;
  for (; counts > size_ || result_.resolution > resolution; --result_.resolution) {
    counts -= joined[dropped++];
  }
  std::size_t kept = 0;
  for (const Bin bin : bins_) {
    if (kept > 0 && bins_[kept - 1].key == bin.key >> dropped) {
      bins_[kept - 1].count += bin.count;
    } else {
      bins_[kept++] = {bin.key >> dropped, bin.count};
    }
  }
  bins_.resize(kept);
}

Histogram HistogramCounter::take() {
  coarsen(result_.resolution);
  result_.edges.reserve(bins_.size());
  result_.counts.reserve(bins_.size());
  for (const Bin& bin : bins_) {
    result_.edges.push_back(lower_edge(bin.key, result_.resolution));
    result_.counts.push_back(bin.count);
  }
  bins_.clear();
  std::fill(slots_.begin(), slots_.end(), kNoBin);
  return std::exchange(result_, {});
}

}  // namespace sanov
