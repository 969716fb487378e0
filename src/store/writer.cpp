#include "store/writer.hpp"

#include <utility>

namespace nowline::store {
namespace {

using std::chrono::steady_clock;

template <class Step>
std::string failure_of(const Step& step) {
  try {
    step();
    return {};
  } catch (const std::exception& error) {
    return error.what();
  }
}

}  // namespace

Writer::Writer(Store& store, const Clock& clock, Retention retention, Done on_pruned)
    : store_(store),
      clock_(clock),
      retention_(retention),
      on_pruned_(std::move(on_pruned)),
      thread_([this] { run(); }) {}

Writer::~Writer() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Writer::write(Batch batch, Done done) {
  {
    const std::lock_guard lock(mutex_);
    batches_.push_back(std::move(batch));
    callbacks_.push_back(std::move(done));
  }
  wake_.notify_one();
}

Pruned apply_retention(Store& store, Retention retention, Instant now) {
  const auto before = [now](int days) {
    return days == 0 ? std::nullopt : std::optional(now - std::chrono::days(days));
  };
  // An entry's last use is recorded only once in a while, so it may have been that much later.
  const auto unused_since = before(retention.ledger_days);
  Pruned pruned;
  pruned.failure = failure_of([&] {
    pruned.more_left = store.prune(
        unused_since ? std::optional(*unused_since - conversation::use_precision) : std::nullopt,
        before(retention.audit_days));
  });
  return pruned;
}

void Writer::run() {
  auto next_pruning = steady_clock::now();
  while (true) {
    std::unique_lock lock(mutex_);
    wake_.wait_until(lock, next_pruning, [this] { return stopping_ || !batches_.empty(); });
    const std::vector<Batch> batches = std::exchange(batches_, {});
    const std::vector<Done> callbacks = std::exchange(callbacks_, {});
    if (stopping_ && batches.empty()) {
      return;
    }
    lock.unlock();

    if (!batches.empty()) {
      const std::string failure = failure_of([&] { store_.write(batches); });
      for (const Done& done : callbacks) {
        done(failure);
      }
    }
    if (steady_clock::now() >= next_pruning) {
      const Pruned pruned = apply_retention(store_, retention_, clock_.now());
      on_pruned_(pruned.failure);
      const auto pause =
          pruned.more_left ? std::chrono::milliseconds(10) : std::chrono::minutes(10);
      next_pruning = steady_clock::now() + pause;
    }
  }
}

}  // namespace nowline::store
