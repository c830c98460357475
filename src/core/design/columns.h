// Chooses columns of a table one at a time, by Gram and Schmidt's method with pivoting.
#ifndef SANOV_CORE_DESIGN_COLUMNS_H
#define SANOV_CORE_DESIGN_COLUMNS_H

#include "table.h"

namespace sanov::design {

struct Selection {
  Sizes columns;
  Table coordinates;  // Of every column of the table, on the orthonormal basis of those chosen.
  Table basis;        // The coefficients on the chosen columns that give that basis.
};

// Up to `count` columns: each time the longest, once the earlier ones are taken out of it, or else
// the one that best explains the rest of the `targets`. One is not taken if under a share `least`
// of its unit is left. That is its length, but columns that are nearly zero have the median's.
Selection select_columns(Table table, Size count, double least, const Table* targets = nullptr);

// The columns that span the rest, up to what tells nothing: constants and, if the rows are steps
// `from` one state `to` another, anything of the form g(to) - g(from). Stops at `count`.
Sizes independent_columns(Table table, const Sizes& from, const Sizes& to, Size count);

Table orthonormal(Table table);

// Roughly the leading eigenvectors of a positive semidefinite matrix.
Table leading_vectors(const Table& matrix, Size count);

}  // namespace sanov::design

#endif
