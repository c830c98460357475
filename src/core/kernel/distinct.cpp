#include "distinct.h"

#include <utility>

namespace sanov {

std::size_t KeyCounter::insert(std::uint64_t key, std::ptrdiff_t position) {
  const std::size_t number = entries_.size();
  entries_.push_back({position, 1});
  find(key) = {key, number};
  // A collision costs a mispredicted branch, so tables that fit in the cache are kept very sparse.
  constexpr int kCachedBits = 16;
  if (entries_.size() * (bits_ < kCachedBits ? 32 : 2) > slots_.size()) {
    ++bits_;
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.number != kFree) find(slot.key) = slot;
    }
  }
  return number;
}

WindowCounter::WindowCounter(int width, std::size_t limit) : width_(width), limit_(limit) {}

bool WindowCounter::add(const std::uint64_t* keys, std::ptrdiff_t size) {
  const std::ptrdiff_t start = std::exchange(position_, position_ + size);
  if (width_ == 1) {
    for (std::ptrdiff_t i = 0; i < size; ++i) values_.add(keys[i], start + i);
    return values_.entries().size() <= limit_;
  }
  // A window's key is the numbers of its values, side by side.
  const int bits = 64 / width_;
  const std::uint64_t mask = UINT64_MAX >> (64 - bits * width_);
  for (std::ptrdiff_t i = 0; i < size; ++i) {
    window_ = ((window_ << bits) | values_.add(keys[i], start + i)) & mask;
    if (start + i + 1 >= width_) windows_.add(window_, start + i);
  }
  return values_.entries().size() <= std::uint64_t{1} << bits &&
         windows_.entries().size() <= limit_;
}

}  // namespace sanov
