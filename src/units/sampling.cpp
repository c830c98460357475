// core/sampling, compiled as one unit so that the headers of its libraries are read once.
#include "small_code.h"

#include "../core/sampling/chains.cpp"
#include "../core/sampling/hamiltonian.cpp"
#include "../core/sampling/mixing.cpp"
#include "../core/sampling/nuts.cpp"
