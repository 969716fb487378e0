#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "conversation/conversation.hpp"
#include "language/language.hpp"
#include "nowline/instant.hpp"

// What we added to each turn, so that the next request can put it back byte for byte.
namespace nowline::conversation {

using EntryId = std::int64_t;

constexpr std::size_t key_bytes = 32;

/// An entry's `used_at` is brought up to date only when it is this far behind.
constexpr std::chrono::hours use_precision{24};

/// What is settled when a conversation begins, so that no later setting or release changes it.
struct Setup {
  std::string guard;
  /// The line before the guard. Empty unless the placement is "system".
  std::string date_line;
  const Language* language = &Language::usual();
  bool guard_in_note = false;
  bool moves_clock = false;

  std::string encode() const;
  static Setup decode(std::string_view encoded);
};

struct Entry {
  /// Given by the store, and greater for a later entry.
  EntryId id = 0;
  /// Made by TurnKeys. It holds hashes only.
  std::string key;
  /// The nearest earlier turn that the ledger knew, or 0.
  EntryId parent = 0;
  /// An encoded Setup. Left empty by `ancestors`.
  std::string setup;
  /// Empty for a tool result that needed none.
  std::string note;
  bool note_is_part = false;
  /// A message that a retry sent after the turn.
  std::string follow_up;
  Instant as_of;
  /// When the conversation last had a note.
  Instant noted_at;
  std::string zone;
  /// When a request last needed it, by the real clock. Retention counts from here.
  Instant used_at;
};

/// The reads that the ledger needs. They may be called from any thread, and throw Error if the
/// store fails.
class Ledger {
 public:
  virtual ~Ledger() = default;

  /// The entries whose key begins with `prefix`, newest first.
  virtual std::vector<Entry> newest(std::string_view prefix, int limit) = 0;

  /// The position of the first prefix that any key begins with.
  virtual std::optional<std::size_t> first_known(std::span<const std::string_view> prefixes) = 0;

  /// The entry with this id, its parent, and so on.
  virtual std::vector<Entry> ancestors(EntryId id, int limit) = 0;
};

/// What identifies each turn of one request within its scope.
class TurnKeys {
 public:
  /// Where a turn stands among those before it. Its key is complete once its answer is known.
  struct Place {
    Digest question;
    std::string surroundings;

    /// The turn's own digest, then the surroundings, so that ever shorter prefixes of a key find
    /// ever looser matches. With no answer, the key of a turn whose answer we were never shown.
    std::string key(const Answer* answer) const;

    static Place decode(std::string_view key_without_answer);
  };

  TurnKeys(const Conversation& conversation, const Digest& scope, std::string_view zone);

  const Place& place(std::size_t turn) const { return places_[turn]; }
  /// For a turn that has an answer.
  const std::string& key(std::size_t turn) const { return keys_[turn]; }
  /// For a reply or a conversation that the provider holds.
  std::string held_key(std::string_view id) const;

 private:
  Digest scope_;
  std::vector<Place> places_;
  std::vector<std::string> keys_;
};

struct Recalled {
  /// For each turn of the request, its entry if the ledger knows it.
  std::vector<std::optional<Entry>> entries;
  /// The newest entry known of the conversation, with its setup.
  std::optional<Entry> latest;
  /// Whether that is of the turn just before the newest.
  bool latest_is_previous = false;
};

/// With `unanswered`, entries that were stored without an answer match any.
Recalled recall(Ledger& ledger, const Conversation& conversation, const TurnKeys& keys,
                std::string_view zone, bool unanswered);

}  // namespace nowline::conversation
