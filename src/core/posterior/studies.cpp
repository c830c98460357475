#include "studies.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace sanov {
namespace {

// A thread that waits for a study looks this often whether the work has been stopped.
constexpr std::chrono::milliseconds kPatience{20};

bool is_thread_safe(const Terms& terms) {
  return std::all_of(terms.begin(), terms.end(),
                     [](const TermPointer& term) { return term->traits().is_thread_safe; });
}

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
  Mask is_fitted(studies);
  const auto describe_next = [&] {
    terms[described] = describe(described);
    if (resources.threads == 1 || !is_thread_safe(terms[described])) {
      fit(described, terms[described], own);
      terms[described].clear();
      is_fitted[described] = 1;
      monitor.advance(1);
    }
    {
      const std::lock_guard<std::mutex> lock(mutex);
      ++described;
    }
    more_described.notify_all();
    monitor.checkpoint();
  };

  // A worker waits in its first task, so the calling thread is sure to get one. It alone releases
  // the terms, which may hold R's objects.
  parallel_for(studies, resources.threads, monitor, [&](Index study) {
    if (std::this_thread::get_id() == caller) {
      while (described < studies) describe_next();
    } else {
      std::unique_lock<std::mutex> lock(mutex);
      while (!more_described.wait_for(lock, kPatience, [&] { return study < described; })) {
        monitor.checkpoint();
      }
    }
    if (is_fitted[study] != 0) return;
    fit(study, terms[study], own);
    monitor.advance(1);
  });
}

}  // namespace sanov
