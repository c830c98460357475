// core/statistic, compiled as one unit so that the headers of its libraries are read once.
#include "../core/statistic/statistic.cpp"
#include "../core/statistic/family_sums.cpp"
#include "../core/statistic/histogram.cpp"
#include "../core/statistic/log_ratios.cpp"
#include "../core/statistic/moments.cpp"
#include "../core/statistic/shares.cpp"
#include "../core/statistic/step_statistic.cpp"
#include "../core/statistic/type.cpp"
