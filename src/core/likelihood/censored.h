// Observations that are each known only to lie in an interval, and may have been seen only because
// they passed a time of entry.
#ifndef SANOV_CORE_CENSORED_H
#define SANOV_CORE_CENSORED_H

#include <vector>

#include "../family/family.h"
#include "term.h"

namespace sanov {

// Rows (left, right], each of which stands for `count` observations. Equal ends are an exact value.
struct CensoredRows {
  std::vector<double> left;
  std::vector<double> right;
  std::vector<double> count;
  std::vector<double> entry;  // Empty, or minus infinity for a row that has none.
};

TermPointer censored_term(FamilyPointer family, const CensoredRows& rows);

}  // namespace sanov

#endif
