// Whether any sample has a summary's figures. The tests are necessary conditions, so a real sample
// always passes.
#ifndef SANOV_CORE_SUMMARY_CONFLICTS_H
#define SANOV_CORE_SUMMARY_CONFLICTS_H

#include <cstdint>
#include <optional>

#include "summary.h"

namespace sanov {

struct Conflict {
  // The numbers are R's codes.
  enum class Kind : std::uint8_t {
    kGivenTwice = 1,
    kOutOfOrder,
    kOneValue,
    kOutOfRange,
    kMeanTooHigh,
    kMeanTooLow,
    kNoSpread,
    kSdTooHigh,
    kSdTooLow
  };

  Kind kind;
  double bound = 0;  // What a mean or an SD has passed.
};

// For a sample within `limits`.
std::optional<Conflict> find_conflict(const Summary& summary, const Interval& limits);

// Those of the figures that show two observations to be exactly equal, if any do.
std::optional<Summary> find_ties(const Summary& summary);

// The mean of the least spread sample that has these order figures.
double tightest_mean(Summary summary, const Support& support);

}  // namespace sanov

#endif
