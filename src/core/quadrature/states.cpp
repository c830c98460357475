#include "states.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sanov::chain {
namespace {

// In scores. Much wider, and a normal's tail would fall so fast from one state to the next that the
// cubic's negative weights outweighed the positive.
constexpr double kSpacing = 0.45;
constexpr double kFewestGaps = 10;

// A cubic's mean error over a gap, as a share of that at its middle.
constexpr double kMeanError = 0.65;

// No gap is left more than this many times as wide as the next.
constexpr double kGrading = 3.5;

// Each mark is this many times as far from the centre as the last.
constexpr double kMarkFactor = 4;

// Extends increasing `inner` states to both ends of the window.
Doubles fill_window(const Layout& layout, const Doubles& inner) {
  const double lowest = layout.score(layout.lower);
  const double highest = layout.score(layout.upper);
  const double spacing = std::min(kSpacing, (highest - lowest) / kFewestGaps);
  Doubles x{layout.lower};
  const auto extend = [&](double from, double to) {
    const double step = std::copysign(spacing, to - from);
    for (int i = 1; (i + 0.5) * spacing < std::abs(to - from); ++i)
      x.push_back(layout.value(from + i * step));
  };
  extend(std::max(layout.score(inner.front()), lowest), lowest);
  for (std::size_t i = 0; i < inner.size(); ++i) {
    const double before = i > 0 ? inner[i] - inner[i - 1] : 0;
    const double after = i + 1 < inner.size() ? inner[i + 1] - inner[i] : 0;
    const double u = layout.score(inner[i]);
    const bool is_clear_below =
        u > lowest + spacing / 2 || (after > 0 && inner[i] - layout.lower > after / 3);
    const bool is_clear_above =
        u < highest - spacing / 2 || (before > 0 && layout.upper - inner[i] > before / 3);
    if (is_clear_below && is_clear_above) x.push_back(inner[i]);
  }
  extend(std::min(layout.score(inner.back()), highest), highest);
  x.push_back(layout.upper);
  std::sort(x.begin(), x.end());
  return x;
}

Doubles within(const Layout& layout, const Doubles& x) {
  Doubles inner;
  std::copy_if(x.begin() + 1, x.end() - 1, std::back_inserter(inner),
               [&](double state) { return state > layout.lower && state < layout.upper; });
  if (inner.empty()) inner.push_back(layout.bulk.centre);
  return inner;
}

}  // namespace

double Layout::score(double x) const {
  return even_scales * std::asinh((x - bulk.centre) / (even_scales * core));
}

double Layout::value(double score) const {
  return bulk.centre + even_scales * core * std::sinh(score / even_scales);
}

Doubles Layout::marks() const {
  Doubles places;
  double reach = kMarkFactor * bulk.scale;
  while (reach < 2 * step_scale) {
    places.insert(places.end(), {bulk.centre - reach, bulk.centre + reach});
    reach *= kMarkFactor;
  }
  return places;
}

States::States(const Layout& layout, double anchor)
    : States(fill_window(layout, {std::clamp(anchor, layout.lower, layout.upper)})) {}

States::States(const Layout& layout, const States& kept)
    : States(fill_window(layout, within(layout, kept.x_))) {}

States::States(Doubles x) : x_(std::move(x)), denominators_(x_.size() + 1 - kStencilSize) {
  for (std::size_t first = 0; first < denominators_.size(); ++first) {
    for (std::size_t i = 0; i < kStencilSize; ++i) {
      double product = 1;
      for (std::size_t j = 0; j < kStencilSize; ++j) {
        if (j != i) product *= x_[first + i] - x_[first + j];
      }
      denominators_[first][i] = 1 / product;
    }
  }
}

double States::width(std::size_t state) const {
  return (x_[std::min(state + 1, size() - 1)] - x_[state > 0 ? state - 1 : 0]) / 2;
}

std::size_t States::gap(double y) const {
  return std::upper_bound(x_.begin() + 1, x_.end() - 1, y) - x_.begin() - 1;
}

Stencil States::stencil(double y, std::size_t gap) const {
  const std::size_t first = std::min(gap > 0 ? gap - 1 : 0, size() - kStencilSize);
  const auto& scale = denominators_[first];
  const double a = y - x_[first];
  const double b = y - x_[first + 1];
  const double c = y - x_[first + 2];
  const double d = y - x_[first + 3];
  return {first,
          {scale[0] * b * (c * d), scale[1] * a * (c * d), scale[2] * (a * b) * d,
           scale[3] * (a * b) * c}};
}

double States::interpolate(const Doubles& values, double y) const {
  const std::size_t i = gap(y);
  if (y < x_.front() || y > x_.back()) {
    return values[i] + (values[i + 1] - values[i]) * (y - x_[i]) / (x_[i + 1] - x_[i]);
  }
  const Stencil near = stencil(y, i);
  double sum = 0;
  for (std::size_t k = 0; k < kStencilSize; ++k) sum += near.weights[k] * values[near.first + k];
  return sum;
}

std::array<double, kStencilSize + 1> States::difference(std::size_t first) const {
  std::array<double, kStencilSize + 1> weights{};
  const double last = x_[first + kStencilSize];
  for (std::size_t i = 0; i < kStencilSize; ++i) {
    weights[i] = denominators_[first][i] / (x_[first + i] - last);
  }
  weights.back() = denominators_[first + 1].back() / (last - x_[first]);
  return weights;
}

Doubles States::errors(const double* values) const {
  Doubles differences(size() - kStencilSize);
  for (std::size_t first = 0; first < differences.size(); ++first) {
    const auto weights = difference(first);
    for (std::size_t i = 0; i < weights.size(); ++i)
      differences[first] += weights[i] * values[first + i];
  }
  Doubles errors(size() - 1);
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const double middle = (x_[i] + x_[i + 1]) / 2;
    const std::size_t first = std::min(i > 0 ? i - 1 : 0, size() - kStencilSize);
    double error = (std::abs(differences[first > 0 ? first - 1 : 0]) +
                    std::abs(differences[std::min(first, differences.size() - 1)])) /
                   2;
    for (std::size_t k = 0; k < kStencilSize; ++k) error *= std::abs(middle - x_[first + k]);
    errors[i] = kMeanError * error;
  }
  return errors;
}

States States::refined(std::vector<bool> is_marked) const {
  const auto width_after = [&](std::size_t i) {
    return (x_[i + 1] - x_[i]) / (is_marked[i] ? 2 : 1);
  };
  for (bool is_graded = false; !is_graded;) {
    is_graded = true;
    for (std::size_t i = 0; i < is_marked.size(); ++i) {
      const auto is_finer = [&](std::size_t j) {
        return j < is_marked.size() && is_marked[j] && width_after(i) > kGrading * width_after(j);
      };
      if (is_marked[i] || !(is_finer(i - 1) || is_finer(i + 1))) continue;
      is_marked[i] = true;
      is_graded = false;
    }
  }
  Doubles x{x_.front()};
  for (std::size_t i = 0; i < is_marked.size(); ++i) {
    if (is_marked[i]) x.push_back((x_[i] + x_[i + 1]) / 2);
    x.push_back(x_[i + 1]);
  }
  return States(std::move(x));
}

}  // namespace sanov::chain
