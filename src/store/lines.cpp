#include "store/lines.hpp"

#include <algorithm>
#include <unordered_map>

#include "conversation/keys.hpp"
#include "text/text.hpp"

namespace nowline::store {

using conversation::Entry;

std::shared_ptr<const Line> Lines::likely_for(const conversation::Lookup& lookup) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const Line> best;
  // Another conversation may end with the same turn, so one with the same history comes first.
  for (const conversation::Probe& probe : lookup.others) {
    const auto [before, after] = recent_.around(probe.key);
    const auto common = [&probe](const auto& line) {
      return line ? text::common_size(line->head().key, probe.key) : 0;
    };
    const auto& line = common(before) > common(after) ? before : after;
    const bool has_same_history = common(line) >= conversation::key_end::history;
    best = has_same_history || (!best && common(line) >= probe.least) ? line : best;
    if (has_same_history) {
      break;
    }
  }
  // Retention may have taken an entry that is due to be marked as used.
  return best && std::chrono::abs(lookup.received_at - best->used_at) <= conversation::use_precision
             ? recent_.find(best->head().key)
             : nullptr;
}

conversation::Found Lines::find(const conversation::Lookup& lookup,
                                std::shared_ptr<const Line> known, const Fetch& fetch) {
  Fetched fetched = fetch(known ? &known->head() : nullptr);
  const auto count = [&] {
    return std::ssize(fetched.found.entries) + (known ? std::ssize(known->entries) : 0);
  };
  const auto head =
      std::ranges::find(fetched.found.entries, known ? known->head().key : "", &Entry::key);
  if (known && head == fetched.found.entries.end()) {
    known.reset();
  } else if (known && (fetched.revision != known->revision || head->id != known->head().id ||
                       count() > lookup.ancestors)) {
    known.reset();
    fetched = fetch(nullptr);
  }

  if (known) {
    fetched.found.setups.insert(known->setups.begin(), known->setups.end());
  }
  // Past the limit, a line may have been cut short.
  if (!fetched.found.entries.empty() && count() <= lookup.ancestors) {
    remember(fetched, known.get());
  }
  if (known) {
    std::vector<conversation::EntryId> ids;
    std::ranges::transform(fetched.found.entries, std::back_inserter(ids), &Entry::id);
    std::ranges::sort(ids);
    fetched.found.ancestors.reserve(known->entries.size());
    std::ranges::copy_if(
        known->entries, std::back_inserter(fetched.found.ancestors),
        [&ids](const auto& one) { return !std::ranges::binary_search(ids, one->id); });
  }
  return std::move(fetched.found);
}

void Lines::remember(const Fetched& fetched, const Line* known) {
  const std::vector<Entry>& all = fetched.found.entries;
  const Entry* next = &*std::ranges::max_element(all, {}, &Entry::id);
  if (known != nullptr && next->id == known->head().id) {
    return;
  }
  std::unordered_map<conversation::EntryId, const Entry*> by_id;
  for (const Entry& entry : all) {
    by_id.emplace(entry.id, &entry);
  }

  auto line = std::make_shared<Line>(Line{.revision = fetched.revision, .used_at = next->used_at});
  while (next != nullptr && (known == nullptr || next->id != known->head().id)) {
    // Whether it may still be quoted has to be asked each time, in the same round trip.
    if (next->details.quotation) {
      return;
    }
    line->entries.push_back(std::make_shared<const Entry>(*next));
    line->used_at = std::min(line->used_at, next->used_at);
    line->bytes += sizeof(Entry) + 2 * next->key.size() + next->note.size() +
                   next->follow_up.size() + next->details.sealed.value_or("").size();
    if (const auto setup = fetched.found.setups.find(next->setup);
        setup != fetched.found.setups.end()) {
      line->setups.insert(*setup);
    }
    by_id.erase(next->id);
    const auto parent = by_id.find(next->parent);
    next = parent == by_id.end() ? nullptr : parent->second;
  }
  if (next != nullptr) {
    line->entries.insert(line->entries.end(), known->entries.begin(), known->entries.end());
    line->setups.insert(known->setups.begin(), known->setups.end());
    line->used_at = std::min(line->used_at, known->used_at);
    line->bytes += known->bytes;
  }
  std::size_t bytes = line->bytes;
  for (const auto& [digest, setup] : line->setups) {
    bytes += setup.size();
  }

  const std::lock_guard lock(mutex_);
  recent_.erase((next != nullptr ? *known : *line).head().key);
  recent_.put(line->head().key, line, bytes);
}

void Lines::clear() {
  const std::lock_guard lock(mutex_);
  recent_.clear();
}

}  // namespace nowline::store
