#pragma once

#include <map>
#include <memory>

#include "language/language.hpp"
#include "language/value_shapes.hpp"
#include "text/digest.hpp"

// What we added to each turn, so that the next request can put it back byte for byte.
namespace nowline::conversation {

using EntryId = std::int64_t;

/// An entry's `used_at` is brought up to date only when it is this far behind.
constexpr std::chrono::hours use_precision{24};

/// What is settled when a conversation begins, so that no later setting or release changes it.
struct Setup {
  std::string guard;
  /// The line before the guard. Empty unless the placement is "system".
  std::string date_line;
  std::string language;
  bool guard_in_note = false;
  bool moves_clock = false;
  /// Missing in a stored setup whose guard went into a block that has to stay unchanged.
  std::optional<bool> follows_lead;
  NOWLINE_FIELDS(guard, date_line, language, guard_in_note, moves_clock, follows_lead)
};

/// The beginning of a chunk that a note quotes.
struct Quoted {
  json::Bytes document;
  /// -1 if nobody knows which it was.
  std::int64_t chunk = -1;
  std::int64_t size = 0;
  json::Bytes digest;
  NOWLINE_FIELDS(document, chunk, size, digest)
  friend bool operator==(const Quoted&, const Quoted&) = default;

  static Quoted of(std::string document, std::int64_t chunk, std::string_view text) {
    return {std::move(document), chunk, std::ssize(text), std::string(Digest::of({text}).view())};
  }
};

/// The retrieved lines at the end of a note.
struct Quotation {
  /// Where they begin in it.
  std::size_t begin = 0;
  /// The collection's serial, or 0 if nobody knows which it was.
  std::int64_t collection = 0;
  std::vector<Quoted> passages;
  NOWLINE_FIELDS(begin, collection, passages)
  friend bool operator==(const Quotation&, const Quotation&) = default;
};

/// What an entry has beside its columns.
struct Details {
  /// The ledger could not be read for its request, so its parent and setup are not to be trusted.
  bool blind = false;
  /// Its request went without something that a later one may put back.
  bool lacked = false;
  /// If its note is also about the messages just before its own: their digests.
  json::Bytes lead;
  std::optional<Quotation> quotation;
  /// Where the provider holds the conversation: the id under which it has the reply, if the client
  /// was given another, and the calls in it that the client never saw.
  json::IfAny<std::string> held_as;
  json::IfAny<std::vector<std::string>> withheld;
  json::IfAny<std::vector<std::string>> withheld_custom;
  /// A digest of what its system prompt says first, which an application keeps when it changes the
  /// rest.
  std::optional<json::Bytes> application;
  /// The request, for as long as its reply may be collected. Only the client has the key.
  std::optional<json::Bytes> sealed;
  /// As `audit::name_of_user` gives it.
  json::IfAny<std::string> end_user;
  NOWLINE_FIELDS(blind, lacked, lead, quotation, held_as, withheld, withheld_custom, application,
                 sealed, end_user)
  friend bool operator==(const Details&, const Details&) = default;
};

struct Entry {
  /// Given by the store, and greater for a later entry. 0 until it is stored.
  EntryId id = 0;
  /// Made by TurnKeys. It holds hashes only, and no other entry has it.
  json::Bytes key;
  /// The nearest earlier turn that the ledger knew: its id, if it had one yet, and its key until
  /// this is stored.
  EntryId parent = 0;
  json::Bytes parent_key;
  /// Whether its ancestors are all that there is to find of its conversation.
  bool settled = true;
  /// The digest of an encoded Setup.
  json::Bytes setup;
  /// Empty for a tool result that needed none.
  std::string note;
  bool note_is_part = false;
  /// A message that a retry sent after the turn.
  std::string follow_up;
  Instant as_of;
  /// When the conversation last had a note.
  Instant noted_at;
  std::string zone;
  Details details;
  NOWLINE_FIELDS(key, parent, parent_key, settled, setup, note, note_is_part, follow_up, as_of,
                 noted_at, zone, details)

  /// When a request last needed it, by the real clock. Retention counts from here.
  Instant used_at;
  /// It has no id yet, but is sure to get one before any later entry does.
  bool is_journaled = false;
  /// Set by a lookup: whether all that it quotes is still there, and the request may read it.
  std::optional<bool> may_quote;

  void set_parent(const Entry& entry) {
    parent = entry.id;
    parent_key = entry.key;
  }
};

/// Finds the entries whose keys are nearest to one, and so have the most in common with it: of
/// those that share its first `least` bytes, the first few from it on and the last few up to the
/// last that begins with it.
struct Probe {
  static constexpr int few = 8;

  std::string key;
  std::size_t least = 0;
};

/// All that one request asks of the ledger.
struct Lookup {
  /// If this finds a settled entry, the others are not tried.
  std::optional<Probe> likely;
  std::vector<Probe> others;
  /// How many ancestors of what they find to give too. Entries that also have the right turn before
  /// them get that many to themselves, so that other conversations cannot crowd theirs out.
  std::int64_t ancestors = 0;
  bool may_read_passages = false;
  /// Whether it has the keys of format 1 too.
  bool has_first_format = true;
  /// By the real clock. An entry that is due to be marked as used is read afresh.
  Instant received_at;
};

struct Found {
  /// In any order.
  std::vector<Entry> entries;
  /// More of their ancestors, which were known already.
  std::vector<std::shared_ptr<const Entry>> ancestors;
  /// Encoded, by digest.
  std::map<std::string, std::string> setups;
  /// If not empty, there is nothing else.
  std::string failure;
  /// The ledger holds keys of format 1, and the lookup has to be made again with those.
  bool wants_first_format = false;
};

}  // namespace nowline::conversation
