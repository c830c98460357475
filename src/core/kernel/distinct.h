// Counts distinct values, or distinct windows of neighbouring values, in one pass.
#ifndef SANOV_CORE_DISTINCT_H
#define SANOV_CORE_DISTINCT_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace sanov {

// Numbers keys in order of first appearance. Keys are bit patterns, so any type of value will do.
class KeyCounter {
 public:
  struct Entry {
    std::ptrdiff_t first;
    std::ptrdiff_t count;
  };

  // Counts `key`, met at `position`, and returns its number.
  std::size_t add(std::uint64_t key, std::ptrdiff_t position) {
    const Slot& slot = find(key);
    if (slot.number == kFree) return insert(key, position);
    ++entries_[slot.number].count;
    return slot.number;
  }

  const std::vector<Entry>& entries() const { return entries_; }

 private:
  static constexpr std::size_t kFree = SIZE_MAX;
  static constexpr int kFirstBits = 10;

  struct Slot {
    std::uint64_t key = 0;
    std::size_t number = kFree;
  };

  Slot& find(std::uint64_t key) {
    // Round doubles differ only in their high bits, which a product alone would hardly mix.
    std::size_t i = ((key ^ (key >> 32U)) * 0x9e3779b97f4a7c15U) >> (64 - bits_);
    while (slots_[i].number != kFree && slots_[i].key != key) i = (i + 1) & (slots_.size() - 1);
    return slots_[i];
  }

  std::size_t insert(std::uint64_t key, std::ptrdiff_t position);

  int bits_ = kFirstBits;
  std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << kFirstBits);
  std::vector<Entry> entries_;
};

class WindowCounter {
 public:
  WindowCounter(int width, std::size_t limit);

  // Takes the next values. Returns false once there are too many distinct ones to go on.
  bool add(const std::uint64_t* keys, std::ptrdiff_t size);

  // `first` is the position of a window's last value.
  const std::vector<KeyCounter::Entry>& entries() const {
    return (width_ == 1 ? values_ : windows_).entries();
  }

 private:
  int width_;
  std::size_t limit_;
  std::ptrdiff_t position_ = 0;
  std::uint64_t window_ = 0;
  KeyCounter values_;
  KeyCounter windows_;
};

}  // namespace sanov

#endif
