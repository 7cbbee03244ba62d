// A parallel for loop on the game's executor. In each tick the host uses it to find changes, to work out relevance and
// to build packets. Without an executor, the loop runs on the calling thread.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include <replicate/c/executor.h>

namespace replicate::impl {

class Workers {
 public:
  static constexpr std::uint32_t kMost = 256;

  Workers() = default;
  explicit Workers(rep_executor executor) : executor_(executor) {}

  std::uint32_t count() const { return executor_.run != nullptr ? std::clamp(executor_.workers, 1U, kMost) : 1; }

  // Calls act(worker, item) for each item below `items`, and returns when all are done. `worker` is below count(), and
  // no two threads have the same one at once. Each worker starts with a batch of `batch` items, then takes further
  // batches from a shared counter.
  template <class Act>
  void for_each(std::size_t items, std::size_t batch, Act act) const {
    const auto tasks = static_cast<std::uint32_t>(std::min<std::size_t>(count(), (items + batch - 1) / batch));
    std::atomic<std::size_t> next = tasks * batch;
    auto task = [&](std::uint32_t worker) {
      for (std::size_t first = worker * batch; first < items;
           first = next.fetch_add(batch, std::memory_order_relaxed)) {
        for (std::size_t item = first; item < std::min(first + batch, items); ++item) act(worker, item);
      }
    };
    if (tasks <= 1) return task(0);
    executor_.run(
        executor_.user, tasks,
        [](void* context, std::uint32_t worker) { (*static_cast<decltype(task)*>(context))(worker); }, &task);
  }

 private:
  rep_executor executor_{};
};

}  // namespace replicate::impl
