#include "store/workers.hpp"

#include <thread>
#include <utility>

#include <sys/resource.h>

namespace nowline::store {

void Workers::post(std::function<void()> task) {
  std::unique_lock lock(mutex_);
  tasks_.push_back(std::move(task));
  if (std::ssize(tasks_) <= idle_ || threads_ >= most_) {
    lock.unlock();
    posted_.notify_one();
    return;
  }
  try {
    std::thread([this] {
    // On Linux this is the thread's own.
#ifdef __linux__  // Elsewhere it would lower the whole process.
      setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + niceness_);
#endif
      std::unique_lock own(mutex_);
      run(own, true);
      --threads_;
      ended_.notify_all();
    }).detach();
    ++threads_;
  } catch (const std::system_error&) {
    if (threads_ == 0) {
      run(lock, false);
    }
  }
}

void Workers::run(std::unique_lock<std::mutex>& lock, bool lingers) {
  while (!tasks_.empty()) {
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    std::exchange(task, {})();
    lock.lock();
    ++idle_;
    posted_.wait_for(lock, linger_,
                     [&] { return !tasks_.empty() || !lingers || linger_.count() == 0; });
    --idle_;
  }
}

void Workers::join() {
  std::unique_lock lock(mutex_);
  linger_ = {};
  posted_.notify_all();
  ended_.wait(lock, [this] { return threads_ == 0; });
}

}  // namespace nowline::store
