// Threads that start and end within one call, so that a forked process can use them too.
#ifndef SANOV_CORE_PARALLEL_H
#define SANOV_CORE_PARALLEL_H

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

#include "base.h"

namespace sanov {

// Lets the caller watch and stop long work. `poll` gets the number of finished items, runs only on
// the thread that made the monitor, and stops the work by throwing.
class Monitor {
 public:
  explicit Monitor(std::function<void(Index)> poll);

  // Long loops call this, from any thread. It throws once the work is to stop.
  void checkpoint();

  void advance(Index items) { done_.fetch_add(items, std::memory_order_relaxed); }
  void stop() { stopped_ = true; }

 private:
  using Clock = std::chrono::steady_clock;

  std::function<void(Index)> poll_;
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point last_poll_ = Clock::now();
  std::atomic<bool> stopped_{false};
  std::atomic<Index> done_{0};
};

// Runs task(0), ..., task(tasks - 1) on the calling thread and up to threads - 1 more. The first
// exception stops the others, and is thrown again once they have all ended.
void parallel_for(Index tasks, int threads, Monitor& monitor,
                  const std::function<void(Index)>& task);

}  // namespace sanov

#endif
