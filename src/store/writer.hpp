#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "nowline/clock.hpp"
#include "store/store.hpp"

namespace nowline::store {

/// How long things are kept. 0 is for ever.
struct Retention {
  int ledger_days = 90;
  int audit_days = 30;
};

struct Pruned {
  bool more_left = false;
  std::string failure;
};

/// Deletes some of what has outlived the retention.
Pruned apply_retention(Store& store, Retention retention, Instant now);

/// A server's one writing thread. It commits together whatever has come while it was busy, and
/// applies the retention in between.
class Writer {
 public:
  /// Called on the writing thread, with the failure's message or an empty one.
  using Done = std::function<void(const std::string& failure)>;

  Writer(Store& store, const Clock& clock, Retention retention, Done on_pruned);

  /// Writes what is still waiting.
  ~Writer();

  void write(Batch batch, Done done);

 private:
  void run();

  Store& store_;
  const Clock& clock_;
  Retention retention_;
  Done on_pruned_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<Batch> batches_;
  std::vector<Done> callbacks_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace nowline::store
