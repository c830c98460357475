#include "parallel.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>

namespace sanov {
namespace {

constexpr std::chrono::milliseconds kPollInterval{100};

class Stopped : public std::exception {};

}  // namespace

Monitor::Monitor(std::function<void(Index)> poll) : poll_(std::move(poll)) {}

void Monitor::checkpoint() {
  if (stopped_.load(std::memory_order_relaxed)) throw Stopped();
  if (std::this_thread::get_id() != owner_) return;
  const Clock::time_point now = Clock::now();
  if (now - last_poll_ < kPollInterval) return;
  last_poll_ = now;
  poll_(done_.load(std::memory_order_relaxed));
}

void parallel_for(Index tasks, int threads, Monitor& monitor,
                  const std::function<void(Index)>& task) {
  std::atomic<Index> next{0};
  std::mutex mutex;
  std::condition_variable worker_ended;
  Index ended = 0;
  std::exception_ptr failure;

  const auto guarded = [&](const auto& work) {
    try {
      work();
    } catch (...) {
      const std::lock_guard<std::mutex> lock(mutex);
      if (!failure) failure = std::current_exception();
      monitor.stop();
    }
  };
  const auto take_tasks = [&] {
    for (Index i = next++; i < tasks; i = next++) {
      monitor.checkpoint();
      task(i);
    }
  };

  std::vector<std::thread> workers;
  guarded([&] {
    while (length(workers) + 1 < std::min<Index>(threads, tasks)) {
      workers.emplace_back([&] {
        guarded(take_tasks);
        const std::lock_guard<std::mutex> lock(mutex);
        ++ended;
        worker_ended.notify_one();
      });
    }
    take_tasks();
    // Keep polling while the others finish.
    std::unique_lock<std::mutex> lock(mutex);
    while (!worker_ended.wait_for(lock, kPollInterval, [&] { return ended == length(workers); })) {
      lock.unlock();
      monitor.checkpoint();
      lock.lock();
    }
  });
  for (std::thread& worker : workers) worker.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sanov
