#include <algorithm>
#include <cmath>
#include <numeric>

#include "columns.h"
#include "design.h"

namespace sanov::design {
namespace {

// The share of a score that must be new for its parameter to count, and likewise of a component.
constexpr double kNewScore = 1e-5;
constexpr double kNewComponent = 1e-9;

// A constant leaves this share of its size in rounding, which must not pass for a component.
constexpr double kConstant = 1e-12;

constexpr double kLargestLogRatio = 1e9;
constexpr int kBisections = 64;

// What each column of `values` explains of the orthonormal `scores`, beyond those before it.
Doubles explained_shares(const Law& law, const Table& values, const Table& scores) {
  const Size size = law.mass.size();
  Doubles shares(values.columns());
  if (scores.columns() == 0) {
    if (!shares.empty()) shares[0] = 1;  // Where there is no information, none is lost.
    return shares;
  }
  Table news = innovations(law, values);
  const Doubles norms = column_norms(news);
  Sizes independent;
  for (Size j = 0; j < news.columns(); ++j) {
    double* const own = news.column(j);
    for (int pass = 0; pass < 2; ++pass) {
      for (const Size i : independent) {
        add_multiple(size, -dot(size, news.column(i), own), news.column(i), own);
      }
    }
    const double square =
        sum(size, [&](Size i) { return law.mass[i] * values(i, j) * values(i, j); });
    const double rest = std::sqrt(dot(size, own, own));
    if (!(rest > std::max(kNewComponent * norms[j], kConstant * std::sqrt(square)))) continue;
    for (Size i = 0; i < size; ++i) own[i] /= rest;
    independent.push_back(j);
    for (Size k = 0; k < scores.columns(); ++k) {
      shares[j] +=
          std::pow(dot(size, own, scores.column(k)), 2) / static_cast<double>(scores.columns());
    }
  }
  return shares;
}

}  // namespace

std::vector<Doubles> efficiencies(const Members& members, const Statistics& statistics) {
  std::vector<Doubles> kept;
  std::vector<Table> values;
  for (Size member = 0; member < members.weights.size(); ++member) {
    const Law law = law_of(members, member, Detail::kFine);
    if (member == 0 || !members.is_finite) values = statistics(law);
    const Table all = scores(members, member, law);
    const Table distinct =
        orthonormal(all.take_columns(select_columns(all, all.columns(), kNewScore).columns));
    kept.resize(values.size());
    for (Size k = 0; k < values.size(); ++k) {
      const Doubles shares = explained_shares(law, values[k], distinct);
      // A factor may have more levels under one member than under another.
      kept[k].resize(std::max(kept[k].size(), shares.size()));
      add_multiple(shares.size(), members.weights[member], shares.data(), kept[k].data());
    }
  }
  for (Doubles& shares : kept) {
    std::partial_sum(shares.begin(), shares.end(), shares.begin());
    for (double& share : shares) share = std::min(share, 1.0);
  }
  return kept;
}

// Under the average of densities p and q, (p - q) / (p + q) has mean 0, which fixes the unknown
// constant in their ratio, and its absolute value has the mean that is wanted.
double total_variation(Doubles log_ratios) {
  for (double& ratio : log_ratios) ratio = std::clamp(ratio, -kLargestLogRatio, kLargestLogRatio);
  double low = -2 * kLargestLogRatio;
  double high = 2 * kLargestLogRatio;
  const auto contrast = [&](Size i) { return std::tanh((log_ratios[i] - (low + high) / 2) / 2); };
  for (int step = 0; step < kBisections; ++step) {
    (sum(log_ratios.size(), contrast) > 0 ? low : high) = (low + high) / 2;
  }
  return sum(log_ratios.size(), [&](Size i) { return std::abs(contrast(i)); }) /
         static_cast<double>(log_ratios.size());
}

}  // namespace sanov::design
