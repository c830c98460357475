#include "studies.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace sanov {
namespace {

// A thread that waits for a study looks this often whether the work has been stopped.
constexpr std::chrono::milliseconds kPatience{20};

}  // namespace

void for_each_study(Index studies, const std::function<Terms(Index)>& describe,
                    const std::function<void(Index, const Terms&, const Resources&)>& fit,
                    const Resources& resources) {
  Monitor& monitor = resources.monitor;
  const Resources own{monitor, studies == 1 ? resources.threads : 1, false};
  const std::thread::id caller = std::this_thread::get_id();
  std::vector<Terms> terms(studies);
  Index described = 0;
  std::mutex mutex;
  std::condition_variable more_described;

  // A worker waits in its first task, so the calling thread is sure to get one.
  parallel_for(studies, resources.threads, monitor, [&](Index study) {
    if (std::this_thread::get_id() == caller) {
      while (described < (resources.threads > 1 ? studies : study + 1)) {
        terms[described] = describe(described);
        {
          const std::lock_guard<std::mutex> lock(mutex);
          ++described;
        }
        more_described.notify_all();
        monitor.checkpoint();
      }
    } else {
      std::unique_lock<std::mutex> lock(mutex);
      while (!more_described.wait_for(lock, kPatience, [&] { return study < described; })) {
        monitor.checkpoint();
      }
    }
    fit(study, terms[study], own);
    // A term may hold R's objects, which only the calling thread can release.
    if (std::this_thread::get_id() == caller) terms[study].clear();
    monitor.advance(1);
  });
}

}  // namespace sanov
