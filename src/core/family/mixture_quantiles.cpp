#include "mixture_quantiles.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "special.h"

namespace sanov {
namespace {

// A user's density is integrated anew for each member, so each pass tries several points at once.
constexpr std::size_t kSections = 8;
constexpr int kMostPasses = 400;

// Once a bracket holds this share of the nearer tail, the distribution function is straight in it.
constexpr double kNarrow = 1e-3;

// The increasing points `x`, of which the first and the last enclose a quantile.
struct Search {
  double probability;
  std::vector<double> x;
  std::vector<double> below;  // The mixture's mass up to each.
  bool is_done = false;
  double result = std::nan("");
};

// The mixture's quantile lies among its members'.
void begin(Search& search, std::vector<double> quantiles, bool is_whole) {
  const auto is_unknown = [](double x) { return std::isnan(x); };
  search.is_done = std::any_of(quantiles.begin(), quantiles.end(), is_unknown);
  if (search.is_done) return;
  std::sort(quantiles.begin(), quantiles.end());
  for (std::size_t i = 0; i <= kSections; ++i) {
    search.x.push_back(quantiles[i * (quantiles.size() - 1) / kSections]);
  }
  if (is_whole) search.x.front() -= 1;
}

void narrow(Search& search, bool is_whole) {
  const double p = search.probability;
  std::size_t high = 1;
  while (high < kSections && search.below[high] < p * (1 - kTailSlack)) ++high;
  const double from = search.x[high - 1];
  const double width = search.x[high] - from;
  const double mass = search.below[high] - search.below[high - 1];
  const double share = mass > 0 ? std::clamp((p - search.below[high - 1]) / mass, 0.0, 1.0) : mass;
  search.result = is_whole && !std::isnan(mass) ? from + width : from + share * width;
  search.is_done = is_whole ? !(width > 1) : !(mass > kNarrow * std::min(p, 1 - p));
  for (std::size_t i = 0; i <= kSections; ++i) {
    const double step = width * static_cast<double>(i) / kSections;
    search.x[i] = from + (is_whole ? std::round(step) : step);
  }
}

}  // namespace

std::vector<double> mixture_quantiles(const Family& family, const std::vector<Member>& members,
                                      const std::vector<double>& probabilities,
                                      const std::function<void()>& checkpoint) {
  const bool is_whole = family.traits().support.is_whole;
  std::vector<std::vector<double>> own(probabilities.size());
  for (const Member& member : members) {
    checkpoint();
    for (std::size_t j = 0; j < own.size(); ++j) {
      own[j].push_back(
          family.quantile(std::log(probabilities[j]), member.theta.data(), Side::kLower));
    }
  }
  std::vector<Search> searches(probabilities.size());
  std::vector<Search*> active;
  for (std::size_t j = 0; j < own.size(); ++j) {
    searches[j].probability = probabilities[j];
    begin(searches[j], std::move(own[j]), is_whole);
    active.push_back(&searches[j]);
  }
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const auto is_done = [](const Search* search) { return search->is_done; };
    active.erase(std::remove_if(active.begin(), active.end(), is_done), active.end());
    if (active.empty()) break;
    for (Search* search : active) search->below.assign(kSections + 1, 0);
    for (const Member& member : members) {
      checkpoint();
      for (Search* search : active) {
        for (std::size_t i = 0; i <= kSections; ++i) {
          const double log_tail = family.log_tail(search->x[i], member.theta.data(), Side::kLower);
          search->below[i] += member.weight * std::exp(log_tail);
        }
      }
    }
    for (Search* search : active) narrow(*search, is_whole);
  }
  std::vector<double> quantiles(searches.size());
  std::transform(searches.begin(), searches.end(), quantiles.begin(),
                 [](const Search& search) { return search.result; });
  return quantiles;
}

}  // namespace sanov
