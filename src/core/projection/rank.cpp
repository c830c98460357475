#include "rank.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cycles.h"

namespace sanov {
namespace {

// Gram-Schmidt that carries each column's rounding error and known mean along.
class Elimination {
 public:
  Elimination(const Face& face, Index stride)
      : residual_(cycle_features(face, stride)), noise_(face.width()), kept_(face.width(), 1) {
    result_.columns = face.columns;
    for (Index j = 0; j < face.width(); ++j) {
      const Column& column = face.columns[j];
      const double magnitude = residual_.potential.col(j).cwiseAbs().maxCoeff();
      noise_[j] = kDependent * column.spread + kRounding * (std::abs(column.centre) + magnitude);
    }
  }

  Redundancy run(Index equalities) {
    const Index width = noise_.size();
    Mask waiting(width, 1);
    for (Index step = 0; step < equalities; ++step) {
      const Index pivot = step == 0 ? 0 : clearest(waiting, equalities);
      waiting[pivot] = 0;
      if (drop_if_determined(pivot)) continue;
      for (const Index j : which(waiting)) subtract(j, pivot);
    }
    for (Index j = equalities; j < width; ++j) {
      if (drop_if_determined(j)) continue;
      for (Index earlier = equalities; earlier < j && kept_[j] != 0; ++earlier) {
        if (kept_[earlier] != 0) merge_if_parallel(j, earlier);
      }
    }
    result_.count_follows = kept_[0] == 0;
    kept_[0] = 1;
    std::vector<Column> columns;
    for (const Index j : which(kept_)) columns.push_back(result_.columns[j]);
    result_.columns = std::move(columns);
    return result_;
  }

 private:
  auto column(Index j) { return residual_.values.col(j); }
  double clarity(Index j) { return column(j).cwiseAbs().maxCoeff() / std::max(noise_[j], 1e-300); }
  double lower(Index j) const { return result_.columns[j].lower + residual_.offset[j]; }
  double upper(Index j) const { return result_.columns[j].upper + residual_.offset[j]; }

  Index clearest(const Mask& waiting, Index equalities) {
    Index best = -1;
    double best_clarity = -1;
    for (Index j = 0; j < equalities; ++j) {
      const double value = waiting[j] != 0 ? clarity(j) : -1;
      if (value > best_clarity) best = j;
      best_clarity = std::max(best_clarity, value);
    }
    return best;
  }

  double slope(Index j, Index on) {
    const double scale = 1 / column(on).cwiseAbs().maxCoeff();
    return (scale * column(on)).dot(column(j)) / (scale * column(on)).dot(column(on));
  }

  // Twice, because one pass leaves the rounding error of a long sum behind.
  void subtract(Index j, Index pivot) {
    for (int pass = 0; pass < 2; ++pass) {
      const double factor = slope(j, pivot);
      column(j) -= factor * column(pivot);
      residual_.offset[j] -= factor * lower(pivot);
      noise_[j] += std::abs(factor) * noise_[pivot];
    }
  }

  double allowance(Index j) const {
    const Column& c = result_.columns[j];
    return c.rounding + kAgreement * c.spread + noise_[j];
  }

  bool drop_if_determined(Index j) {
    if (clarity(j) > 1) return false;
    kept_[j] = 0;
    if (lower(j) > allowance(j) || upper(j) < -allowance(j)) result_.contradicts = true;
    return true;
  }

  // The clearer column stays, and the other's bounds are eased by any larger error of its own.
  void merge_if_parallel(Index j, Index into) {
    if (clarity(j) > 2 * clarity(into)) std::swap(j, into);
    const double factor = slope(j, into);
    const double gap = (column(j) - factor * column(into)).cwiseAbs().maxCoeff();
    if (gap > noise_[j] + std::abs(factor) * noise_[into] || factor == 0) return;
    kept_[j] = 0;
    Column& merged = result_.columns[into];
    const double error = gap + result_.columns[j].rounding;
    const double ease = std::max(error - 4 * std::abs(factor) * merged.rounding, 0.0);
    const double a = (lower(j) - ease) / factor - residual_.offset[into];
    const double b = (upper(j) + ease) / factor - residual_.offset[into];
    const auto [low, high] = std::minmax(a, b);
    if (std::max(low - merged.upper, merged.lower - high) > allowance(into))
      result_.contradicts = true;
    merged.lower = std::clamp(low, merged.lower, merged.upper);
    merged.upper = std::clamp(high, merged.lower, merged.upper);
  }

  CycleFeatures residual_;
  Vector noise_;
  Mask kept_;
  Redundancy result_;
};

}  // namespace

Redundancy find_redundancy(const Face& face) {
  // Columns that differ on a sample of the cells differ on all of them.
  const Index stride = face.size() / (64 * face.width());
  if (stride > 1) {
    Redundancy sampled = Elimination(face, stride).run(face.equalities());
    if (length(sampled.columns) == face.width() && !sampled.count_follows) return sampled;
  }
  return Elimination(face, 1).run(face.equalities());
}

Vector row_scales(const Matrix& values) {
  Vector largest = Vector::Ones(values.rows());
  for (Index j = 0; j < values.cols(); ++j) {
    std::vector<double> sizes;
    sizes.reserve(values.rows());
    for (Index i = 0; i < values.rows(); ++i) sizes.push_back(std::abs(values(i, j)));
    const auto middle = sizes.begin() + values.rows() / 2;
    std::nth_element(sizes.begin(), middle, sizes.end());
    const double typical = *middle > 0 ? *middle : values.col(j).cwiseAbs().maxCoeff();
    if (typical > 0) largest = largest.cwiseMax(values.col(j).cwiseAbs() / typical);
  }
  return largest.cwiseInverse();
}

}  // namespace sanov
