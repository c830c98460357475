#include "statistic.h"

namespace sanov {

Statistic join(const std::vector<Statistic>& parts) {
  if (parts.size() == 1) return parts.front();
  Statistic all;
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  for (const Statistic& part : parts) {
    if (part.powers && !(all.powers && all.powers->second)) {
      all.powers = {part.powers->centre, all.size + part.powers->first, {}};
      if (part.powers->second) all.powers->second = all.size + *part.powers->second;
    }
    all.size += part.size;
    append(all.breaks, part.breaks);
    append(all.landmarks, part.landmarks);
    append(all.thresholds, part.thresholds);
    all.may_jump |= part.may_jump;
    all.is_thread_safe &= part.is_thread_safe;
  }
  all.values = [parts](const std::vector<double>& points, std::size_t count, bool probe,
                       double* out) {
    for (const Statistic& part : parts) {
      part.values(points, count, probe, out);
      out += count * part.size;
    }
  };
  all.cancelled = [parts](double x, double* out) {
    for (const Statistic& part : parts) {
      if (part.cancelled) part.cancelled(x, out);
      out += part.size;
    }
  };
  return all;
}

}  // namespace sanov
