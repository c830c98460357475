// The function exp(slope * t - precision * t^2 / 2) on an interval, however narrow or far out.
#ifndef SANOV_CORE_TRUNCATED_GAUSSIAN_H
#define SANOV_CORE_TRUNCATED_GAUSSIAN_H

namespace sanov {

// Its integral, and its moments as a density.
struct TruncatedGaussian {
  double log_integral;  // On an interval of no width, the function's own log.
  double mean;
  double variance;
};

// The precision may be zero if the integral is then finite.
TruncatedGaussian truncated_gaussian(double slope, double precision, double low, double high);

}  // namespace sanov

#endif
