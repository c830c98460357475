// The likelihood of a sketch at one parameter value: exp(-n * divergence + log_term).
#ifndef SANOV_CORE_LIKELIHOOD_H
#define SANOV_CORE_LIKELIHOOD_H

#include "../projection/projector.h"
#include "term.h"

namespace sanov {

class Likelihood {
 public:
  explicit Likelihood(const Atlas& atlas) : atlas_(atlas), plain_(atlas), routed_(atlas) {}

  // `log_p` as for Projector::solve(). The cases of a chain's remote states are nested up to
  // `deepest`; at 0 they only make the outcome doubtful.
  Outcome operator()(const Vector& log_p, bool turning, int deepest);

 private:
  bool find_routes(const Vector& log_p);

  const Atlas& atlas_;
  Projector plain_;
  Projector routed_;
  Mask possible_;
  Indices off_route_;
  Vector routed_log_p_;
};

}  // namespace sanov

#endif
