// Quantiles of a mixture of one family's members, such as a posterior predictive distribution.
#ifndef SANOV_CORE_MIXTURE_QUANTILES_H
#define SANOV_CORE_MIXTURE_QUANTILES_H

#include <functional>
#include <vector>

#include "family.h"

namespace sanov {

struct Member {
  std::vector<double> theta;
  double weight;  // They sum to one.
};

// NaN where a member's distribution is not known. `checkpoint` is called for each member in turn.
std::vector<double> mixture_quantiles(const Family& family, const std::vector<Member>& members,
                                      const std::vector<double>& probabilities,
                                      const std::function<void()>& checkpoint);

}  // namespace sanov

#endif
