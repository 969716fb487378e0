#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace nowline::store {

/// Threads that exist only while there is work for them, so that a library leaves none behind in a
/// program that forks.
class Workers {
 public:
  /// `niceness` lowers their share of the processor.
  explicit Workers(int most, int niceness = 0) : most_(most), niceness_(niceness) {}
  ~Workers() { join(); }

  /// Lets a thread wait a while for more work, as a server's should.
  void linger() { linger_ = std::chrono::seconds(30); }
  /// The task must not throw. If no thread can be had, it runs on this one.
  void post(std::function<void()> task);
  /// Waits until every task has run.
  void join();

 private:
  void run(std::unique_lock<std::mutex>& lock, bool lingers);

  int most_;
  int niceness_;
  std::chrono::seconds linger_{};
  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable ended_;
  std::deque<std::function<void()>> tasks_;
  int threads_ = 0;
  int idle_ = 0;
};

}  // namespace nowline::store
