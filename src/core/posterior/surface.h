// A density as a function of the logits of the unit box, on which all of this folder works.
#ifndef SANOV_CORE_SURFACE_H
#define SANOV_CORE_SURFACE_H

#include <optional>
#include <vector>

#include "algebra.h"
#include "density.h"
#include "failure.h"

namespace sanov::integration {

// Beyond these a point is taken to be on the edge of the box. Doubles are finer near 0 than near 1.
constexpr double kLeastLogit = -100;
constexpr double kGreatestLogit = 32;

// The floor that asks for a survey.
constexpr double kSurvey = kInfinity;

double to_logit(double u);
double from_logit(double z);
Reals from_logits(Reals z);
double log_jacobian(const Reals& z);

struct Batch {
  Reals z;  // Point after point.
  Indices row;
  // Optional: for each point, the log density of the logits below which it cannot matter.
  Reals floor;

  void add(const Reals& point, Index point_row) {
    z.insert(z.end(), point.begin(), point.end());
    row.push_back(point_row);
  }
};

struct Evaluation {
  Value value;
  // The log density in the box and on the logits: minus infinity if the value is unverified.
  double height;
  double log_density;

  bool has_failed() const { return value.status == Status::kUnverified; }
};

class Surface {
 public:
  // The density is raised to the `power`.
  Surface(Density& density, Monitor& monitor, double power = 1)
      : density_(density), monitor_(monitor), power_(power), dimension_(density.dimension()) {}

  Index dimension() const { return dimension_; }
  const Density& density() const { return density_; }
  Monitor& monitor() const { return monitor_; }

  // Heights below `floor` may be rough, unless the batch's own floors say otherwise.
  std::vector<Evaluation> operator()(const Batch& batch, double floor);

  // Why no mass was found: an unverified value, if there was one.
  PosteriorFailure no_mass() const;

 private:
  Density& density_;
  Monitor& monitor_;
  double power_;
  Index dimension_;
  std::optional<PosteriorFailure> unverified_;
};

PosteriorFailure unverified_at(const Reals& z, Index row);

}  // namespace sanov::integration

#endif
