// Independent fits, side by side on threads.
#ifndef SANOV_CORE_STUDIES_H
#define SANOV_CORE_STUDIES_H

#include <functional>

#include "../likelihood/pool.h"

namespace sanov {

// Calls describe(study) on the calling thread, in order, and fit(study, terms, resources) on any.
// Describing may call R, so the other threads fit the first studies while it goes on. With one
// thread, or if its terms call R, a study is fitted on the calling thread before the next is
// described. The monitor counts the studies.
void for_each_study(Index studies, const std::function<Terms(Index)>& describe,
                    const std::function<void(Index, const Terms&, const Resources&)>& fit,
                    const Resources& resources);

}  // namespace sanov

#endif
