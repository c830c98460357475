// The part of core/quadrature that runs at every parameter value, and so is compiled for speed.
#include "../core/quadrature/line_weights.cpp"
#include "../core/quadrature/mesh.cpp"
#include "../core/quadrature/rows.cpp"
#include "../core/quadrature/states.cpp"
