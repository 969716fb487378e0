#pragma once

#include <functional>
#include <mutex>

#include "conversation/ledger.hpp"
#include "text/recent.hpp"

namespace nowline::store {

/// A stored entry and all its ancestors, newest first.
struct Line {
  std::vector<std::shared_ptr<const conversation::Entry>> entries;
  std::map<std::string, std::string> setups;
  /// The ledger's, when they were read. It changes whenever a stored entry's parent does, or one
  /// is erased.
  std::int64_t revision = 0;
  /// The earliest `used_at`.
  Instant used_at;
  /// Of the entries.
  std::size_t bytes = 0;

  const conversation::Entry& head() const { return *entries.front(); }
};

/// What the database gave for a lookup.
struct Fetched {
  conversation::Found found;
  std::int64_t revision = 0;
};

/// The lines of recent conversations, so that a lookup need not read all their turns again. The
/// database is still asked what is new, since another process may have added it. Any thread may use
/// it.
class Lines {
 public:
  /// Gives what a lookup finds, but for the ancestors and the setup of `stop`, which may be null.
  using Fetch = std::function<Fetched(const conversation::Entry* stop)>;

  explicit Lines(std::size_t most_bytes) : recent_(most_bytes) {}

  /// The one that a lookup is likely to come to. May be null.
  std::shared_ptr<const Line> likely_for(const conversation::Lookup& lookup);
  /// Gives all that `fetch` would with no stop.
  conversation::Found find(const conversation::Lookup& lookup, std::shared_ptr<const Line> known,
                           const Fetch& fetch);
  void clear();

 private:
  void remember(const Fetched& fetched, const Line* known);

  std::mutex mutex_;
  Recent<std::string_view, Line> recent_;
};

}  // namespace nowline::store
