#include "search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "ridges.h"
#include "summits.h"

namespace sanov::integration {
namespace {

// The points of a first survey: a light one's for each axis, and a thorough one's by dimension.
constexpr Index kLightSurvey = 12;
constexpr std::array<Index, 4> kThoroughSurvey{64, 192, 768, 2048};
constexpr Index kLargestSurvey = 1 << 16;

// The most climbs in one row: from a light survey, for each axis from a first thorough one, from
// any later one, and from points that face away from the known modes.
constexpr Index kLightClimbs = 2;
constexpr Index kFirstClimbs = 4;
constexpr Index kMostClimbs = 96;
constexpr Index kStrayClimbs = 12;

// In each row.
constexpr Index kMostModesOnLine = 1000;
constexpr Index kMostModes = 150;

// Closer surveys are made around this many of the greatest modes, in regions below this reach.
constexpr Index kLeadingModes = 4;
constexpr double kGreatestReach = 0.3;
constexpr double kLeastReach = 5e-8;

class Search {
 public:
  explicit Search(Surface& surface)
      : surface_(surface),
        summits_(surface),
        dimension_(surface.dimension()),
        rows_(surface.density().rows()) {}

  std::vector<Mode> run(const std::vector<Mode>& similar);

 private:
  using Regions = std::vector<Region>;

  void climb_from_given_starts();
  double explore(const Regions& regions, Index size, Index climbs, bool follows_slopes);
  void explore_until_nothing_new(const std::function<Regions()>& regions, Index size);
  void search_thoroughly();
  void follow_rays();
  bool is_on_ridge();
  void check_count() const;
  Regions rows_with(Index fewest, Index most) const;
  Regions around_leading_modes(bool is_nested) const;

  Index survey_size(Index rows) const {
    const Index size = kThoroughSurvey[std::min(dimension_, length(kThoroughSurvey)) - 1];
    return std::max(size / rows, kThoroughSurvey[0] * std::max<Index>(dimension_ - 1, 1));
  }

  Surface& surface_;
  Summits summits_;
  Index dimension_;
  Index rows_;
  bool is_on_ridge_ = false;
};

std::vector<Mode> Search::run(const std::vector<Mode>& similar) {
  std::vector<Start> starts;
  starts.reserve(similar.size());
  for (const Mode& mode : similar) starts.push_back(start_from(mode));
  summits_.climb_from(starts);
  if (summits_.size() > 0) return summits_.modes();

  const Modes modes = surface_.density().modes();
  climb_from_given_starts();
  if (modes != Modes::kAny) {
    const bool is_one = modes == Modes::kOne;
    const Regions regions = rows_with(0, is_one ? 0 : kMostModes);
    if (!regions.empty())
      explore(regions, kLightSurvey * dimension_, is_one ? 1 : kLightClimbs, false);
  }
  if (modes == Modes::kFew) {
    const double least = summits_.log_mass() - kNegligibleMode;
    summits_.climb_from(look_at_edges(surface_, summits_.modes(), least), kLightClimbs);
  }
  if (modes == Modes::kAny || summits_.size() == 0) search_thoroughly();
  return summits_.modes();
}

// A start serves every row of the grid that has none of its own.
void Search::climb_from_given_starts() {
  const Points given = surface_.density().starts();
  Mask has_start(rows_);
  for (const Index row : given.row) has_start[row] = 1;
  std::vector<Start> starts;
  for (Index i = 0; i < length(given.row); ++i) {
    for (Index row = 0; row < rows_; ++row) {
      if (row != given.row[i] && (has_start[row] != 0 || given.row[i] != given.row[0])) continue;
      starts.push_back(start_at(given, i));
      starts.back().row = row;
    }
  }
  if (starts.size() > 1) {
    Batch batch;
    for (const Start& start : starts) batch.add(start.z, start.row);
    const std::vector<Evaluation> results = surface_(batch, kSurvey);
    std::vector<std::pair<double, Index>> order;
    for (Index i = 0; i < length(starts); ++i) order.emplace_back(-results[i].height, i);
    std::sort(order.begin(), order.end());
    const Index most = surface_.density().modes() == Modes::kOne ? 1 : kLightClimbs;
    Indices counts(rows_);
    std::vector<Start> best;
    for (const auto& [depth, i] : order) {
      if (depth < kInfinity && counts[starts[i].row]++ < most) best.push_back(starts[i]);
    }
    starts = std::move(best);
  }
  summits_.climb_from(starts);
}

// Returns the height above which the top quarter of the survey lies.
double Search::explore(const Regions& regions, Index size, Index climbs, bool follows_slopes) {
  const std::vector<Sighting> points = survey(surface_, regions, size);
  const Index quartile = size * length(regions) / 4;
  const double least = quartile < length(points) ? points[quartile].height : -kInfinity;
  std::vector<Sighting> summits;
  for (const Sighting& point : points) {
    if (point.is_summit) summits.push_back(point);
  }
  summits_.climb_from(summits, climbs, least);
  if (follows_slopes) summits_.climb_from(summits_.facing_away(points), kStrayClimbs, least);
  return least;
}

// Surveys ever more densely, until a survey finds no new mode that holds mass or ranks among the
// highest few, and not many that come close.
void Search::explore_until_nothing_new(const std::function<Regions()>& regions, Index size) {
  if (regions().empty() || is_on_ridge()) return;
  const Index last = std::max(kLargestSurvey / length(regions()), 16 * size);
  for (; size <= last; size *= 4) {
    const Index known = summits_.size();
    const double least = explore(regions(), size, kMostClimbs, true);
    Reals heights;
    for (Index i = 0; i < summits_.size(); ++i) {
      heights.push_back(summits_.is_separate(i) ? summits_.height(i) : -kInfinity);
    }
    const double halfway = (*std::max_element(heights.begin(), heights.end()) + least) / 2;
    bool has_news = false;
    Index rivals = 0;
    for (Index i = known; i < summits_.size(); ++i) {
      has_news = has_news || summits_.is_weighty(i);
      if (!(heights[i] > halfway)) continue;
      const auto is_higher = [&](double height) { return height > heights[i]; };
      has_news = has_news || ++rivals > kMostClimbs / 2 ||
                 std::count_if(heights.begin(), heights.end(), is_higher) < kLeadingModes;
    }
    if (!has_news || regions().empty() || is_on_ridge()) return;
    check_count();
  }
  throw PosteriorFailure(PosteriorFailure::Reason::kEndlessModes, static_cast<double>(size) / 4);
}

void Search::search_thoroughly() {
  const Regions whole = rows_with(0, kMostModesOnLine);
  Index size = survey_size(rows_);
  explore(whole, size, kFirstClimbs * dimension_, dimension_ > 2);
  if (summits_.size() == 0) {
    size = std::max(kLargestSurvey / 2 / rows_, 4 * size);
    explore(whole, size, kFirstClimbs * dimension_, dimension_ > 2);
    if (summits_.size() == 0) return;
  }
  const double least = summits_.log_mass() - kNegligibleMode;
  summits_.climb_from(look_at_edges(surface_, summits_.modes(), least), kMostClimbs);
  explore_until_nothing_new([&] { return rows_with(2, kLargestSurvey); }, 4 * size);

  // The rest is for modes that are closer together than the points of those surveys.
  follow_rays();
  explore_until_nothing_new([&] { return around_leading_modes(false); }, survey_size(1));
  const Regions nested = around_leading_modes(true);
  if (!nested.empty() && !is_on_ridge()) explore(nested, survey_size(1), kStrayClimbs, true);
}

void Search::follow_rays() {
  for (Index first = 0; first < summits_.size();) {
    Indices fresh;
    for (Index i = first; i < summits_.size(); ++i) {
      const bool matters = summits_.all()[i].log_mass > summits_.log_mass() - kNegligibleMode;
      if (first == 0 ? matters : summits_.is_weighty(i)) fresh.push_back(i);
    }
    first = summits_.size();
    if (fresh.empty() || (length(fresh) >= kLeadingModes && is_on_ridge())) return;
    summits_.climb_from(look_along_rays(surface_, summits_.all(), fresh, summits_.floor()),
                        kMostClimbs);
    check_count();
  }
}

bool Search::is_on_ridge() {
  // A climb may stall on a thin ridge with a poor idea of its shape, so a few modes are tried.
  const std::vector<Mode> modes = summits_.modes();
  for (Index i = 0; i < std::min(length(modes), kLeadingModes) && !is_on_ridge_; ++i) {
    is_on_ridge_ = lies_on_ridge(surface_, modes[i]);
  }
  return is_on_ridge_;
}

void Search::check_count() const {
  const Index most = dimension_ == 1 ? kMostModesOnLine : kMostModes;
  Indices counts(rows_);
  for (Index i = 0; i < summits_.size(); ++i) {
    if (summits_.is_weighty(i) && ++counts[summits_.all()[i].row] > most) {
      throw PosteriorFailure(PosteriorFailure::Reason::kManyModes, static_cast<double>(most));
    }
  }
}

// The whole box of each row that has so many separate modes.
Search::Regions Search::rows_with(Index fewest, Index most) const {
  Indices counts(rows_);
  for (Index i = 0; i < summits_.size(); ++i) {
    if (summits_.is_separate(i)) ++counts[summits_.all()[i].row];
  }
  Regions regions;
  for (Index row = 0; row < rows_; ++row) {
    if (counts[row] >= fewest && counts[row] <= most) {
      regions.push_back({row, Reals(dimension_, 0.5), 0.5});
    }
  }
  return regions;
}

// Around each of the greatest modes that has company: a region that takes in the nearest other, if
// that is small, or else nested regions of every size.
Search::Regions Search::around_leading_modes(bool is_nested) const {
  std::vector<Mode> modes;
  for (Index i = 0; i < summits_.size(); ++i) {
    const bool matters = summits_.all()[i].log_mass > summits_.log_mass() - kNegligibleMode;
    if (summits_.is_separate(i) && (matters || !is_nested)) modes.push_back(summits_.all()[i]);
  }
  modes = distinct_modes(modes, {});
  const auto gap = [&](const Reals& centre, Index row, const Mode& mode) {
    double widest = row == mode.row ? 0 : kInfinity;
    for (Index j = 0; j < dimension_; ++j) {
      widest = std::max(widest, std::abs(from_logit(mode.z[j]) - centre[j]));
    }
    return widest;
  };
  Regions regions;
  for (Index i = 0; i < std::min(length(modes), kLeadingModes); ++i) {
    const Reals centre = from_logits(modes[i].z);
    double reach = kInfinity;
    for (Index k = 0; k < length(modes); ++k) {
      if (k != i) reach = std::min(reach, 3 * gap(centre, modes[i].row, modes[k]));
    }
    if (is_nested && reach < kInfinity) {
      double least = kLeastReach;
      for (Index j = 0; j < dimension_; ++j) {
        least = std::max(least, 3 * modes[i].root.row_norm(j) * centre[j] * (1 - centre[j]));
      }
      for (int level = 1; std::pow(4, -level) > least; ++level) {
        regions.push_back({modes[i].row, centre, std::pow(4, -level)});
      }
    } else if (reach < kGreatestReach &&
               std::none_of(regions.begin(), regions.end(), [&](const Region& region) {
                 return gap(region.centre, region.row, modes[i]) < region.reach / 2;
               })) {
      regions.push_back({modes[i].row, centre, reach});
    }
  }
  return regions;
}

}  // namespace

std::vector<Mode> find_modes(Surface& surface, const std::vector<Mode>& similar) {
  return Search(surface).run(similar);
}

}  // namespace sanov::integration
