#include "ranking.h"

#include <algorithm>
#include <cmath>

#include "../kernel/kernel.h"

namespace sanov {
namespace {

// Classes for each factor of e in the squared distance.
constexpr double kClassesPerFold = 6;

// Draws this many times n standard deviations out are all in the last class.
constexpr double kFarthest = 100;

// Samples hardly ever lack so many expected draws.
constexpr double kSurelyDrawn = 10;

// The mean of u on [0, 1], under a density that is proportional to exp(slope * u).
double tilted_mean(double slope) {
  return slope < 0.1 ? 0.5 + slope / 12 : -1 / std::expm1(-slope) - 1 / slope;
}

}  // namespace

void Ranking::classify(const Vector& mass, const Vector& squared_distances, const Vector& lone,
                       double n) {
  n_ = n;
  lone_ = &lone;
  places_ = squared_distances.cwiseMin(kFarthest * kFarthest * n * n);
  kernel().log1p(places_.data(), places_.size(), kClassesPerFold);
  const Index last = static_cast<Index>(places_.maxCoeff()) + 2;
  masses_.setZero(last + 1);
  for (Index cell = 0; cell < mass.size(); ++cell) {
    const auto inner = static_cast<Index>(places_[cell]);
    const double shared = mass[cell] * (1 - lone[cell]);
    const double above = shared * (places_[cell] - static_cast<double>(inner));
    masses_[inner] += shared - above;
    masses_[inner + 1] += above;
    masses_[last] += mass[cell] * lone[cell];
  }
  beyond_.resize(last + 2);
  beyond_[last + 1] = 0;
  for (Index i = last; i >= 0; --i) beyond_[i] = beyond_[i + 1] + masses_[i];
  for (first_ = 0; first_ < last && n * beyond_[first_ + 1] > kSurelyDrawn;) ++first_;
}

bool Ranking::is_reached(Index cell) const {
  return n_ * beyond_[static_cast<Index>(places_[cell])] >= 1;
}

void Ranking::add_up(const MatrixView& features, const Vector& mass) {
  const Index width = features.cols();
  const Index size = width * (width + 1) / 2;
  const Index last = masses_.size() - 1;
  moments_.setZero(size, last + 1);
  for (Index j = 0, entry = 0; j < width; ++j) {
    for (Index i = j; i < width; ++i, ++entry) {
      for (Index cell = 0; cell < mass.size(); ++cell) {
        const auto inner = static_cast<Index>(places_[cell]);
        const double shared =
            mass[cell] * (1 - (*lone_)[cell]) * features(cell, i) * features(cell, j);
        const double above = shared * (places_[cell] - static_cast<double>(inner));
        moments_(entry, inner) += shared - above;
        moments_(entry, inner + 1) += above;
      }
    }
  }
  rates_.setZero(last + 1);
  Vector inside = moments_.leftCols(first_).rowwise().sum();
  const auto none_beyond = [&](Index i) {
    return beyond_[i] < 1 ? std::exp(n_ * std::log1p(-beyond_[i])) : 0;
  };
  double chance = none_beyond(first_);
  for (Index i = first_; i <= last; ++i) {
    const double own = i < last ? masses_[i] : 0;
    const double typical = inside[0] + own / 2;
    if (!(typical > 0)) continue;
    // The difference of two chances would lose its digits where the class is seldom drawn.
    const bool is_rare = n_ * own < 1e-4 * typical;
    const double next = is_rare ? chance * (1 + n_ * own / typical) : none_beyond(i + 1);
    rates_[i] = is_rare ? n_ * (chance + next) / (2 * typical) : (next - chance) / own;
    chance = next;
    // The others may lie in this class too, with a lower tie-breaker.
    const double share = tilted_mean((n_ - 1) * own / typical);
    double* const moments = moments_.col(i).data();
    const double scale = 1 / (inside[0] + share * own);
    for (Index entry = 0; entry < size; ++entry) {
      const double added = moments[entry];
      moments[entry] = (inside[entry] + share * added) * scale;
      inside[entry] += added;
    }
  }
}

Ranking::Weights Ranking::weights(Index cell) const {
  const auto inner = static_cast<Index>(places_[cell]);
  const double share = places_[cell] - static_cast<double>(inner);
  const double lone = (*lone_)[cell];
  return {inner, (1 - lone) * (1 - share) * rates_[inner], (1 - lone) * share * rates_[inner + 1],
          lone * rates_[rates_.size() - 1]};
}

double Ranking::rate(Index cell) const {
  const Weights parts = weights(cell);
  return parts.below + parts.above + parts.lone;
}

void Ranking::write_moments(Index cell, Vector& moments) const {
  const Weights parts = weights(cell);
  const double scale = 1 / (parts.below + parts.above + parts.lone);
  moments.resize(moments_.rows());
  for (Index entry = 0; entry < moments.size(); ++entry) {
    moments[entry] = scale * (parts.below * moments_(entry, parts.inner) +
                              parts.above * moments_(entry, parts.inner + 1) +
                              parts.lone * moments_(entry, moments_.cols() - 1));
  }
}

}  // namespace sanov
