// A distribution on the logits of one axis, as a table of its distribution function and density
// with cubics between the rows.
#ifndef SANOV_CORE_DISTRIBUTION_H
#define SANOV_CORE_DISTRIBUTION_H

#include <vector>

#include "algebra.h"
#include "stretch.h"

namespace sanov::integration {

class Distribution {
 public:
  struct Row {
    double z;
    double below;
    double density;
  };

  // A share of a mixture: `shift + factor * z`, where z follows the `source`.
  struct Part {
    const Distribution* source;
    double weight;
    double shift = 0;
    double factor = 1;
  };

  Distribution() = default;
  // That of a lattice, whose log density in t is interpolated.
  Distribution(const Stretch& stretch, const Reals& t, const Reals& log_density);
  explicit Distribution(const std::vector<Part>& parts);

  Row at(double z) const;
  double quantile(double probability) const;
  double greatest_density() const;

 private:
  void normalise();

  std::vector<Row> rows_;
};

// An interpolated log density with a larger error than this is replaced by a straight line.
constexpr double kUsableError = 0.3;

}  // namespace sanov::integration

#endif
