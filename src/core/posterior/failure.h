// Why a density could not be integrated. The glue words the message.
#ifndef SANOV_CORE_FAILURE_H
#define SANOV_CORE_FAILURE_H

#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

#include "../kernel/base.h"

namespace sanov {

class PosteriorFailure : public std::runtime_error {
 public:
  enum class Reason : std::uint8_t {
    kNoMass,        // The density was zero wherever it was tried.
    kUnverified,    // The value at `u` and `row` matters, but could not be verified.
    kManyModes,     // More than `figure` modes hold mass.
    kEndlessModes,  // A survey of `figure` points still finds new ones.
    kManyNodes,     // The quadrature needs more than `figure` nodes.
    kLargeError,    // Its estimated error is `figure`.
    kThinRidge,     // It lies along a ridge that is too thin and curved to sample.
    kFewDraws       // Sampling reached an effective size of only `figure`.
  };

  explicit PosteriorFailure(Reason why, double amount = 0, std::vector<double> place = {},
                            Index grid_row = 0)
      : std::runtime_error("The posterior could not be integrated."),
        reason(why),
        figure(amount),
        u(std::move(place)),
        row(grid_row) {}

  Reason reason;
  double figure;
  std::vector<double> u;
  Index row;
};

}  // namespace sanov

#endif
