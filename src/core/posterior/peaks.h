// Finds the peaks of a log density along one line, with their widths, from the points tried so far.
#ifndef SANOV_CORE_PEAKS_H
#define SANOV_CORE_PEAKS_H

#include <optional>
#include <vector>

#include "algebra.h"
#include "stretch.h"

namespace sanov::integration {

// A peak is measured from points this far to each side of it in t.
constexpr double kProbeDistance = 1.4;

struct Probe {
  double z;
  double value;
};

struct Peak {
  Stretch stretch;
  double log_mass;  // Roughly.
};

// Through three points, if they are finite and concave.
std::optional<Peak> parabola(const Probe& left, const Probe& middle, const Probe& right);

// The peaks among `probes`, which are in order. They are final only if nothing is added to
// `wanted`, the places to try next. A peak that cannot reach `negligible` log mass is left rough.
// `is_slow` says that parabolas have had their chance, and that brackets must be halved too.
std::vector<Peak> find_peaks(const std::vector<Probe>& probes, double negligible, bool is_slow,
                             Reals& wanted);

// Places from end to end of a line, close enough that a second crossing of a parabolic ridge shows
// as a local maximum however far it is from the first.
Reals scan_places(const Stretch& first);

}  // namespace sanov::integration

#endif
