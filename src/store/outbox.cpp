#include "store/outbox.hpp"

#include <algorithm>
#include <fstream>
#include <ranges>
#include <set>
#include <thread>

#include <unistd.h>

#include "store/ledger_table.hpp"
#include "text/file.hpp"

namespace nowline::store {
namespace {

using namespace conversation;
using namespace std::chrono_literals;

// Some 25,000 requests. With more waiting, the newest are lost.
constexpr std::size_t most_waiting = std::size_t{64} << 20U;
constexpr std::size_t most_at_once = 500;
constexpr auto gathering = 20ms;

std::size_t size_of(const call::Batch& batch) {
  std::size_t size = sizeof batch + batch.setup.size();
  for (const Entry& entry : batch.entries) {
    size += 2 * (sizeof entry + entry.note.size());
  }
  for (const audit::StoredRecord& record : batch.records) {
    size += record.json.size();
  }
  return size;
}

}  // namespace

void Outbox::add(call::Batch batch, Done done) {
  adopt_files();
  const std::string line =
      keeps_journal_ && !batch.provisional && !batch.empty() && journal_.is_alone()
          ? json::text_of(batch) + '\n'
          : "";
  std::unique_lock lock(mutex_);
  entries_.erase(batch.withdrawn);
  const bool is_provisional = batch.provisional.has_value();
  if (is_provisional) {
    setups_.try_emplace(batch.provisional->setup, batch.setup);
    entries_.emplace(batch.provisional->key, std::make_shared<const Entry>(*batch.provisional));
  }
  const bool is_full = size_ > most_waiting;
  const std::string failure =
      is_full ? "The store is too far behind, so a turn and its record were lost." : failure_;
  if (!is_provisional && !is_full) {
    const bool is_journaled = !line.empty() && failure.empty() && journal_.append(line);
    journaled_ += is_journaled ? 1 : 0;
    // Whoever arrives after this second look finds the line.
    const bool must_wait = failure.empty() && !(is_journaled && journal_.is_alone());
    push({.batch = std::move(batch),
          .done = must_wait ? std::exchange(done, {}) : Done(),
          .is_journaled = is_journaled},
         lock);
  } else {
    lock.unlock();
  }
  if (done) {
    done(is_provisional ? "" : failure);
  }
}

void Outbox::push(Waiting waiting, std::unique_lock<std::mutex>& lock) {
  for (const Entry& entry : waiting.batch.entries) {
    if (!waiting.batch.setup.empty()) {
      setups_.try_emplace(entry.setup, waiting.batch.setup);
    }
    auto own = std::make_shared<Entry>(entry);
    own->is_journaled = waiting.is_journaled;
    entries_.insert_or_assign(entry.key, std::move(own));
  }
  size_ += waiting.size = size_of(waiting.batch);
  waiting_.push_back(std::move(waiting));
  const bool was_draining = std::exchange(is_draining_, true);
  const bool is_urgent = !waiting_.back().is_journaled || waiting_.back().done;
  is_urgent_ = is_urgent_ || is_urgent;
  lock.unlock();
  if (is_urgent) {
    stirred_.notify_all();
  }
  if (!was_draining) {
    writer_.post([this] { drain(); });
  }
}

void Outbox::remove_first() {
  const Waiting& first = waiting_.front();
  for (const Entry& entry : first.batch.entries) {
    entries_.erase(entry.key);
  }
  if (std::error_code gone; !first.file.empty()) {
    std::filesystem::remove(first.file, gone);
  }
  if (first.is_journaled) {
    journal_.release_oldest();
    ++released_;
  }
  size_ -= first.size;
  waiting_.pop_front();
}

void Outbox::drain() {
  std::unique_lock lock(mutex_);
  // While one of them cannot be stored, they go one by one.
  std::size_t suspects = 0;
  for (auto pause = 25ms; !waiting_.empty();) {
    // Most of a commit's cost is the same for one batch as for fifty, so while nobody is waiting
    // for them, let some gather.
    stirred_.wait_for(lock, gathering, [this] {
      return is_urgent_ || is_closed_ || !failure_.empty() || waiting_.size() >= most_at_once;
    });
    is_urgent_ = waiting_.size() > (suspects > 0 ? 1 : most_at_once);
    std::vector<const call::Batch*> batches;
    std::vector<Done> callbacks;
    for (auto next = waiting_.begin();
         next != waiting_.end() && batches.size() < (suspects > 0 ? 1 : most_at_once); ++next) {
      batches.push_back(&next->batch);
      callbacks.push_back(std::exchange(next->done, {}));
    }
    const bool is_last_try = is_closed_;
    lock.unlock();

    std::string failure;
    bool is_hopeless = false;
    try {
      write_(batches);
    } catch (const std::exception& error) {
      failure = error.what();
      is_hopeless = dynamic_cast<const Unstorable*>(&error) != nullptr;
    }

    lock.lock();
    const bool is_first_failure = failure_.empty() && !failure.empty();
    const bool is_acknowledged = released_ < journaled_;
    failure_ = is_hopeless ? "" : failure;
    if (is_hopeless && batches.size() > 1) {
      suspects = batches.size();
    } else if (failure_.empty()) {
      suspects -= std::min<std::size_t>(suspects, 1);
      std::ranges::for_each(batches, [this](const call::Batch* /*batch*/) { remove_first(); });
    }
    for (auto next = waiting_.begin(); !failure_.empty() && next != waiting_.end(); ++next) {
      callbacks.push_back(std::exchange(next->done, {}));
    }
    lock.unlock();
    tried_.notify_all();
    if (!failure.empty() && keeps_journal_) {
      spill();  // Those who were told that theirs is kept are no longer here to ask for it.
    }
    std::erase(callbacks, nullptr);
    if (is_first_failure && (is_acknowledged || callbacks.empty()) && on_failure_) {
      on_failure_(failure);
    }
    std::ranges::for_each(callbacks, [&failure](const Done& done) { done(failure); });
    // Under load, even those who wait gain by a moment's gathering.
    std::this_thread::sleep_for(callbacks.size() > 1 && failure.empty() ? 1ms : 0ms);
    lock.lock();

    pause = failure_.empty() ? 25ms : std::min(pause * 2, 1000ms);
    if (!failure_.empty() &&
        (is_last_try || stirred_.wait_for(lock, pause, [this] { return is_closed_; }))) {
      break;
    }
  }
  is_draining_ = false;
}

void Outbox::spill() {
  static std::atomic<unsigned> serial = 0;
  const std::lock_guard lock(mutex_);
  std::error_code failed;
  for (auto last = waiting_.rbegin(); last != waiting_.rend() && last->file.empty(); ++last) {
    // In order of time, so that a parent is stored before its child.
    last->file = folder_ / fmt::format("{:015}-{}-{}.json", milliseconds(last->batch.received_at),
                                       getpid(), serial++);
    const std::filesystem::path unfinished = last->file.string() + ".part";
    std::ignore = make_private_folder(folder_);  // The next step tells.
    if (!last->batch.empty() && std::ofstream(unfinished)
                                    << json::text_of(last->batch) << std::flush) {
      std::filesystem::rename(unfinished, last->file, failed);
    }
  }
}

void Outbox::adopt(const std::filesystem::path& file, std::span<const std::string> texts) {
  std::vector<call::Batch> batches;
  for (const std::string& text : texts) {
    auto batch = json::parse<call::Batch>(text);
    if (batch.version != call::Batch().version) {
      return;  // It is a later release's to store.
    }
    if (!batch.empty()) {
      batches.push_back(std::move(batch));
    }
  }
  if (std::error_code gone; texts.empty()) {
    std::filesystem::remove(file, gone);
  }
  for (call::Batch& batch : batches) {
    // The file goes with its last batch.
    std::unique_lock lock(mutex_);
    const bool is_last = &batch == &batches.back();
    push({.batch = std::move(batch), .file = is_last ? file : ""}, lock);
  }
}

void Outbox::adopt_files() {
  std::call_once(adopted_, [this] {
    const std::vector<std::filesystem::path> journals =
        is_local_ ? journal_.arrive() : std::vector<std::filesystem::path>();
    std::error_code none;
    const std::filesystem::directory_iterator listed(folder_, none);
    // A journal's lines are older than its writer's other files.
    std::vector<std::filesystem::path> files = journals;
    std::ranges::copy_if(
        std::set<std::filesystem::path>(begin(listed), end(listed)), std::back_inserter(files),
        [](const std::filesystem::path& file) { return file.extension() == ".json"; });
    for (const std::filesystem::path& file : files) {
      try {
        adopt(file,
              file.extension() == ".json" ? std::vector{read_file(file)} : Journal::lines_in(file));
      } catch (const Error&) {
        continue;  // Its own process has just stored it.
      }
    }
    // What was acknowledged is expected to be in the database.
    std::unique_lock lock(mutex_);
    tried_.wait_for(lock, journals.empty() ? 0s : 5s,
                    [this] { return waiting_.empty() || !failure_.empty(); });
  });
}

bool Outbox::settle() {
  adopt_files();
  std::unique_lock lock(mutex_);
  is_urgent_ = is_urgent_ || released_ < journaled_;
  stirred_.notify_all();
  return tried_.wait_for(lock, 5s, [this, wanted = journaled_] {
    return released_ >= wanted || !failure_.empty();
  }) && failure_.empty();
}

void Outbox::close() {
  {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
  }
  stirred_.notify_all();
  writer_.join();
  spill();
}

Outbox::Unstored Outbox::find(Lookup& lookup) {
  adopt_files();
  const std::lock_guard lock(mutex_);
  std::vector<Probe> parents;
  Unstored found;
  if (lookup.likely) {
    found.likely = find_each({&*lookup.likely, 1}, parents);
  }
  // As in the database, a settled one spares the other probes. But the copy of a stored entry, for
  // a repeated request, knows its parent only by an id, which no probe can ask for.
  const auto hides_parent = [](const auto& one) {
    return one->parent != 0 && one->parent_key.empty();
  };
  if (std::ranges::any_of(found.likely.entries, &Entry::settled) &&
      std::ranges::none_of(found.likely.entries, hides_parent)) {
    lookup.others = {lookup.likely.value()};
  } else {
    found.others = find_each(lookup.others, parents);
  }
  if (!found.likely.entries.empty()) {
    lookup.likely.reset();
  }
  std::ranges::move(parents, std::back_inserter(lookup.others));
  return found;
}

Outbox::Unstored::Entries Outbox::find_each(std::span<const Probe> probes,
                                            std::vector<Probe>& parents) const {
  Unstored::Entries found;
  std::set<const Entry*> seen;
  const auto add = [&](const std::shared_ptr<const Entry>& entry) {
    if (seen.insert(entry.get()).second) {
      found.entries.push_back(entry);
    }
  };
  for (const Probe& probe : probes.first(entries_.empty() ? 0 : probes.size())) {
    const std::string_view least = std::string_view(probe.key).substr(0, probe.least);
    if (const auto near = entries_.lower_bound(least);
        near == entries_.end() || !near->first.starts_with(least)) {
      continue;
    }
    const Ranges ranges(probe);
    auto down = std::make_reverse_iterator(entries_.upper_bound(ranges.top));
    auto up = entries_.lower_bound(probe.key);
    for (int count = 0; count < Probe::few; ++count) {
      if (down != entries_.rend() && down->first >= ranges.low) {
        add((down++)->second);
      }
      if (up != entries_.end() && up->first <= ranges.high) {
        add((up++)->second);
      }
    }
  }

  for (std::size_t next = 0; next < found.entries.size(); ++next) {
    const std::string& parent_key = found.entries[next]->parent_key;
    if (const auto setup = setups_.find(found.entries[next]->setup); setup != setups_.end()) {
      found.setups.emplace(setup->first, setup->second);
    }
    if (const auto parent = entries_.find(parent_key); parent != entries_.end()) {
      add(parent->second);
    } else if (!parent_key.empty()) {
      parents.push_back({parent_key, parent_key.size()});
    }
  }
  return found;
}

std::optional<audit::StoredRecord> Outbox::record(std::string_view id) {
  adopt_files();
  const std::lock_guard lock(mutex_);
  for (const Waiting& waiting : std::views::reverse(waiting_)) {
    if (const auto& records = waiting.batch.records; !records.empty() && records.front().id == id) {
      return records.front();
    }
  }
  return std::nullopt;
}

}  // namespace nowline::store
