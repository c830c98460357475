#include "algebra.h"

#include <algorithm>
#include <cmath>

namespace sanov::integration {
namespace {

constexpr int kMostSweeps = 30;

bool is_prime(int number) {
  for (int factor = 2; factor * factor <= number; ++factor) {
    if (number % factor == 0) return false;
  }
  return true;
}

}  // namespace

double Square::row_norm(Index i) const {
  double sum = 0;
  for (Index j = 0; j < size_; ++j) sum += (*this)(i, j) * (*this)(i, j);
  return std::sqrt(sum);
}

double Square::column_norm(Index j) const {
  double sum = 0;
  for (Index i = 0; i < size_; ++i) sum += (*this)(i, j) * (*this)(i, j);
  return std::sqrt(sum);
}

void Square::scale_column(Index j, double factor) {
  for (Index i = 0; i < size_; ++i) (*this)(i, j) *= factor;
}

void Square::scale(double factor) {
  for (double& value : values_) value *= factor;
}

void Square::add_product(const double* x, double* sum) const {
  for (Index j = 0; j < size_; ++j) {
    for (Index i = 0; i < size_; ++i) sum[i] += (*this)(i, j) * x[j];
  }
}

Square Square::operator*(const Square& right) const {
  Square product(size_);
  for (Index j = 0; j < size_; ++j) add_product(&right.values_[j * size_], &product(0, j));
  return product;
}

void Square::rotate_columns(Index i, Index j, double cosine, double sine) {
  for (Index k = 0; k < size_; ++k) {
    const double first = (*this)(k, i);
    (*this)(k, i) = cosine * first + sine * (*this)(k, j);
    (*this)(k, j) = cosine * (*this)(k, j) - sine * first;
  }
}

Square Square::triangular() const {
  Square lower = *this;
  for (Index i = 0; i < size_; ++i) {
    for (Index j = i + 1; j < size_; ++j) {
      const double norm = std::hypot(lower(i, i), lower(i, j));
      if (norm > 0) lower.rotate_columns(i, j, lower(i, i) / norm, lower(i, j) / norm);
      lower(i, j) = 0;
    }
    if (lower(i, i) < 0) lower.scale_column(i, -1);
    lower(i, i) = std::max(lower(i, i), kEpsilon * lower.row_norm(i));
  }
  return lower;
}

Square Square::cholesky() const {
  Square lower(size_);
  for (Index j = 0; j < size_; ++j) {
    for (Index i = j; i < size_; ++i) {
      double rest = (*this)(i, j);
      for (Index k = 0; k < j; ++k) rest -= lower(i, k) * lower(j, k);
      lower(i, j) = i == j ? std::sqrt(rest) : rest / lower(j, j);
    }
  }
  return lower;
}

Square Square::diagonalise() {
  Square vectors(size_, 1);
  Square& a = *this;
  bool is_diagonal = false;
  for (int sweep = 0; sweep < kMostSweeps && !is_diagonal; ++sweep) {
    is_diagonal = true;
    for (Index i = 0; i < size_; ++i) {
      for (Index j = i + 1; j < size_; ++j) {
        if (!(std::abs(a(i, j)) > kDependent * std::sqrt(std::abs(a(i, i) * a(j, j))))) continue;
        is_diagonal = false;
        const double ratio = (a(i, i) - a(j, j)) / (2 * a(i, j));
        const double tangent = std::copysign(1 / (std::abs(ratio) + std::hypot(ratio, 1)), ratio);
        const double cosine = 1 / std::hypot(tangent, 1);
        const double first = a(i, i) + tangent * a(i, j);
        const double second = a(j, j) - tangent * a(i, j);
        rotate_columns(i, j, cosine, tangent * cosine);
        vectors.rotate_columns(i, j, cosine, tangent * cosine);
        for (Index k = 0; k < size_; ++k) {
          a(i, k) = a(k, i);
          a(j, k) = a(k, j);
        }
        a(i, i) = first;
        a(j, j) = second;
        a(i, j) = a(j, i) = 0;
      }
    }
  }
  return vectors;
}

double Square::standardise(const double* x, const double* centre, double* scores) const {
  double sum = 0;
  for (Index i = 0; i < size_; ++i) {
    double rest = x[i] - centre[i];
    for (Index j = 0; j < i; ++j) rest -= (*this)(i, j) * scores[j];
    scores[i] = rest / (*this)(i, i);
    sum += scores[i] * scores[i];
  }
  return sum;
}

double Square::log_determinant() const {
  double sum = 0;
  for (Index i = 0; i < size_; ++i) sum += std::log((*this)(i, i));
  return sum;
}

void to_normal_scores(double* uniforms, Index count) {
  for (Index i = 0; i < count; i += 2) {
    const double radius = std::sqrt(-2 * std::log(uniforms[i]));
    uniforms[i] = radius * std::cos(kTwoPi * uniforms[i + 1]);
    uniforms[i + 1] = radius * std::sin(kTwoPi * uniforms[i + 1]);
  }
}

EvenPoints::EvenPoints(Index size, Index dimension) : size_(static_cast<double>(size)) {
  // The golden ratio spreads points best, and stands for the root of 5.
  if (dimension > 1) steps_.push_back((1 + std::sqrt(5.0)) / 2);
  for (int number = 2; length(steps_) < dimension - 1; ++number) {
    if (number != 5 && is_prime(number)) steps_.push_back(std::sqrt(number));
  }
}

void EvenPoints::get(Index index, double* u) const {
  const double middle = static_cast<double>(index) + 0.5;
  for (const double step : steps_) *u++ = middle * step - std::floor(middle * step);
  *u = middle / size_;
}

}  // namespace sanov::integration
