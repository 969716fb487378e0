#pragma once

#include <mutex>
#include <unordered_map>

#include "conversation/ledger.hpp"

namespace nowline::store {

/// The ledger entries that were read lately. An entry never changes, so replicas need not tell each
/// other anything, and each turn reads one row where it would read the whole conversation.
class RecentEntries {
 public:
  void add(conversation::Entry entry);
  /// Appends the entry with this id, its parent, and so on, for as long as they are here.
  void add_line_to(std::vector<conversation::Entry>& line, conversation::EntryId id,
                   std::size_t limit);
  void set_used(conversation::EntryId id, Instant used_at);
  void clear();

 private:
  using Entries = std::unordered_map<conversation::EntryId, conversation::Entry>;

  conversation::Entry* find(conversation::EntryId id);
  conversation::Entry& insert(conversation::Entry entry);

  std::mutex mutex_;
  /// When the newer is full it becomes the older, so what goes unused for two rounds is dropped.
  Entries newer_;
  Entries older_;
  std::size_t newer_bytes_ = 0;
};

}  // namespace nowline::store
