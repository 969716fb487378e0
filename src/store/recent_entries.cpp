#include "store/recent_entries.hpp"

#include <utility>

namespace nowline::store {

using conversation::Entry;
using conversation::EntryId;

Entry& RecentEntries::insert(Entry entry) {
  constexpr std::size_t most_bytes = std::size_t{16} << 20U;
  newer_bytes_ += sizeof entry + entry.note.size() + entry.follow_up.size();
  if (newer_bytes_ > most_bytes) {
    older_ = std::exchange(newer_, {});
    newer_bytes_ = 0;
  }
  return newer_[entry.id] = std::move(entry);
}

Entry* RecentEntries::find(EntryId id) {
  if (const auto found = newer_.find(id); found != newer_.end()) {
    return &found->second;
  }
  auto older = older_.extract(id);
  return older ? &insert(std::move(older.mapped())) : nullptr;
}

void RecentEntries::add(Entry entry) {
  const std::lock_guard lock(mutex_);
  if (!newer_.contains(entry.id)) {
    insert(std::move(entry));
  }
}

void RecentEntries::add_line_to(std::vector<Entry>& line, EntryId id, std::size_t limit) {
  const std::lock_guard lock(mutex_);
  for (const Entry* entry = find(id); entry != nullptr && line.size() < limit;
       entry = find(line.back().parent)) {
    line.push_back(*entry);
  }
}

void RecentEntries::set_used(EntryId id, Instant used_at) {
  const std::lock_guard lock(mutex_);
  if (Entry* entry = find(id)) {
    entry->used_at = used_at;
  }
}

void RecentEntries::clear() {
  const std::lock_guard lock(mutex_);
  newer_.clear();
  older_.clear();
  newer_bytes_ = 0;
}

}  // namespace nowline::store
