#include "region_tails.h"

#include <algorithm>
#include <cmath>

#include "../family/special.h"
#include "line.h"
#include "tails.h"
#include "user_family.h"

namespace sanov {
namespace {

constexpr double kWidening = 4;

// The points of a line along variable `k`, one variable after another.
std::vector<double> along(std::size_t k, const std::vector<double>& centre,
                          const std::vector<double>& x) {
  std::vector<double> points;
  for (const double value : centre) points.insert(points.end(), x.size(), value);
  std::copy(x.begin(), x.end(), &points[k * x.size()]);
  return points;
}

}  // namespace

// Each variable is judged on the line through the centre.
RegionTails::RegionTails(const UserModel& model, const Sums& sums, const double* reference,
                         const std::vector<double>& centre)
    : n_(sums.n) {
  for (std::size_t k = 0; k < centre.size() && sums.statistic.size > 0; ++k) {
    if (model.variables[k].is_listed) continue;
    UserModel line = model;
    line.variables = {model.variables[k]};
    line.log_kernel = [&](const double* theta, const std::vector<double>& x, std::size_t count,
                          bool probe, double* out) {
      model.log_kernel(theta, along(k, centre, x), count, probe, out);
    };
    Sums on_line = sums;
    on_line.statistic.values = [&](const std::vector<double>& x, std::size_t count, bool probe,
                                   double* out) {
      sums.statistic.values(along(k, centre, x), count, probe, out);
    };
    const FamilyPointer family = user_family(std::make_shared<Normaliser>(line, line.tolerance()));
    const std::vector<double> landmarks = family->landmarks(reference);
    if (landmarks.empty()) continue;
    const double middle = family->quantile(-kLogTwo, reference, Side::kLower);
    const double spread = family->quantile(-2 * kLogTwo, reference, Side::kUpper) -
                          family->quantile(-2 * kLogTwo, reference, Side::kLower);
    const Place place{middle, spread + (model.variables[k].is_whole ? 1 : 0)};
    FamilyPointer marginal;
    for (const Side side : kSides) {
      if (tail_growth(*family, on_line, model.variables[k].range, place, side) != Growth::kFaster)
        continue;
      if (!marginal) marginal = marginal_family(model, k, model.tolerance());
      cuts_.push_back({k, side, marginal});
    }
  }
}

void RegionTails::widen() { widening_ *= kWidening; }

void RegionTails::cut(const double* theta, std::vector<Variable>& variables) const {
  for (const auto& [k, side, marginal] : cuts_) {
    const double middle = marginal->quantile(-kLogTwo, theta, side);
    const double limit = marginal->quantile(std::log(kImplausible / n_), theta, side);
    double& end = variables[k].range[side];
    const double widened = std::isfinite(end) ? end + (limit - end) / widening_
                                              : middle + (limit - middle) * widening_;
    if (!std::isnan(widened)) end = variables[k].is_whole ? std::round(widened) : widened;
  }
}

}  // namespace sanov
