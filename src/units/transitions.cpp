// core/transitions, compiled as one unit so that the headers of its libraries are read once.
#include "small_code.h"

#include "../core/transitions/augmentation.cpp"
#include "../core/transitions/cycle_shifts.cpp"
#include "../core/transitions/long_run.cpp"
#include "../core/transitions/matrix_coordinates.cpp"
#include "../core/transitions/matrix_density.cpp"
#include "../core/transitions/period.cpp"
#include "../core/transitions/period_saddlepoint.cpp"
