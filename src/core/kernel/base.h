// The vocabulary that the whole core shares.
#ifndef SANOV_CORE_BASE_H
#define SANOV_CORE_BASE_H

#include <Eigen/Core>

#include <cstdint>
#include <limits>
#include <vector>

namespace sanov {

using Index = Eigen::Index;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;
using VectorView = Eigen::Map<const Vector>;
using MatrixView = Eigen::Map<const Matrix>;
using Indices = std::vector<Index>;
using Mask = std::vector<std::uint8_t>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kTwoPi = 6.283185307179586;
constexpr double kUniformVariance = 1.0 / 12;  // On an interval of width one.
constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

// The relative error to expect in a mean or a tabulated value that has been through arithmetic.
constexpr double kRounding = 16 * kEpsilon;

// Vectors this close, relative to their size, are taken to depend on each other.
constexpr double kDependent = 1e-12;

// Known values that should be equal may differ by this share of their range: people type them.
constexpr double kAgreement = 1e-9;

// The numbers are R's factor codes.
enum class Status : std::uint8_t { kOptimal = 1, kBoundary = 2, kInfeasible = 3, kUnverified = 4 };

constexpr bool is_solved(Status status) {
  return status == Status::kOptimal || status == Status::kBoundary;
}

template <typename Container>
Index length(const Container& container) {
  return static_cast<Index>(container.size());
}

}  // namespace sanov

#endif
