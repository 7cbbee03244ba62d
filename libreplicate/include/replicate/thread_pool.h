// Threads for a host, in a program that has no job system of its own. Put the pool's `executor()` in the HostConfig.
// The host then shares out work among the threads during its calls in each frame, and they sleep in between.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

#include <replicate/c/executor.h>

namespace replicate {

// A pool must outlive the hosts that use it, and can work for only one of them at a time.
class ThreadPool {
 public:
  // `threads` includes the calling thread, which takes part in the work. If the system refuses to start a thread, the
  // constructor ends those that it has started, and lets the std::system_error through.
  explicit ThreadPool(std::uint32_t threads) : ThreadPool() {
    for (std::uint32_t i = 1; i < std::min<std::uint32_t>(threads, 256); ++i)
      threads_.emplace_back([this] { serve(); });
  }
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    posted_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  // For `HostConfig::executor`.
  rep_executor executor() {
    const auto run = [](void* self, std::uint32_t count, rep_task task, void* context) {
      static_cast<ThreadPool*>(self)->run(count, task, context);
    };
    return {run, this, static_cast<std::uint32_t>(threads_.size() + 1)};
  }

 private:
  // The public constructor delegates to this one. The pool then counts as constructed, so if starting a thread throws,
  // the destructor runs and joins the others.
  ThreadPool() = default;

  void run(std::uint32_t count, rep_task task, void* context) {
    std::unique_lock lock(mutex_);
    task_ = task;
    context_ = context;
    next_ = 0;
    count_ = unfinished_ = count;
    posted_.notify_all();
    work(lock);
    finished_.wait(lock, [this] { return unfinished_ == 0; });
  }

  void serve() {
    std::unique_lock lock(mutex_);
    while (!stopping_) {
      work(lock);
      posted_.wait(lock, [this] { return stopping_ || next_ < count_; });
    }
  }

  // Runs tasks until none is left to start. The lock is held on entry and on return, but not while a task runs.
  void work(std::unique_lock<std::mutex>& lock) {
    while (next_ < count_) {
      const std::uint32_t index = next_++;
      lock.unlock();
      task_(context_, index);
      lock.lock();
      if (--unfinished_ == 0) finished_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable finished_;
  rep_task task_ = nullptr;
  void* context_ = nullptr;
  std::uint32_t count_ = 0;
  std::uint32_t next_ = 0;
  std::uint32_t unfinished_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace replicate
