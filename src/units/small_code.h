// Included first by the units that take little of a fit's time. Compiling them for size keeps the
// installed package within the 5 MB that R CMD check allows.
#ifndef SANOV_SMALL_CODE_H
#define SANOV_SMALL_CODE_H

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("Os")
#endif

#endif
