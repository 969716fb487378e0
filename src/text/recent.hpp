#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <utility>

namespace nowline {

/// Values by key, up to a total size, past which those used longest ago go. It is for one thread at
/// a time. What it gives outlives its eviction.
template <class Key, class Value, template <class...> class Map = std::map>
class Recent {
 public:
  using Held = std::shared_ptr<const Value>;

  explicit Recent(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  /// Null if there is none.
  Held find(const Key& key) {
    const auto found = items_.find(key);
    if (found == items_.end()) {
      return nullptr;
    }
    by_use_.splice(by_use_.end(), by_use_, found->second.use);
    return found->second.value;
  }

  /// The last before a key and the first from it on, of which one begins most like it.
  std::pair<Held, Held> around(const Key& key) const {
    const auto next = items_.lower_bound(key);
    return {next == items_.begin() ? nullptr : std::prev(next)->second.value,
            next == items_.end() ? nullptr : next->second.value};
  }

  /// The key may point into the value. One that would take most of the room is not kept.
  void put(const Key& key, Held value, std::size_t bytes) {
    constexpr std::size_t overhead = 256;
    bytes += overhead;
    erase(key);
    if (bytes > most_bytes_ / 2) {
      return;
    }
    while (bytes_ + bytes > most_bytes_) {
      erase(*by_use_.front());
    }
    Uses use(1);  // Made first, so that a want of memory leaves nothing half done.
    use.front() = &items_.emplace(key, Item{std::move(value), bytes, use.begin()}).first->first;
    by_use_.splice(by_use_.end(), use);
    bytes_ += bytes;
  }

  void erase(const Key& key) {
    if (const auto found = items_.find(key); found != items_.end()) {
      bytes_ -= found->second.bytes;
      by_use_.erase(found->second.use);
      items_.erase(found);
    }
  }

  void clear() {
    by_use_.clear();
    items_.clear();
    bytes_ = 0;
  }

  std::size_t bytes() const { return bytes_; }

 private:
  using Uses = std::list<const Key*>;
  struct Item {
    Held value;
    std::size_t bytes = 0;
    typename Uses::iterator use;
  };

  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  Map<Key, Item> items_;
  Uses by_use_;
};

}  // namespace nowline
