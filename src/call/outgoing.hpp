#pragma once

#include "audit/record.hpp"
#include "call/batch.hpp"
#include "call/request.hpp"
#include "conversation/said.hpp"

namespace nowline::call {

/// A request's side of a call: its conversation, what we add to it, and what the ledger must keep.
/// Its steps are taken in the order in which they are declared.
class Outgoing {
 public:
  /// Each argument must outlive it. It tells the record what it learns. Throws Error if the body
  /// holds no conversation.
  Outgoing(const Settings& settings, const Request& request, const conversation::Body& body,
           conversation::Conversation asked, const conversation::RecentRequests::Match& match,
           const Memo& own_memo, audit::Record& record);
  Outgoing(const Outgoing&) = delete;
  Outgoing& operator=(const Outgoing&) = delete;

  const conversation::TurnDigests& digests() const { return keys_.digests(); }
  std::optional<conversation::Lookup> lookup(bool with_first_format);
  void recall(conversation::Found found);
  /// How many bytes `prepare` has to scan.
  std::size_t unread() const;
  void prepare(conversation::Passages passages);

  /// Frees what only making the request needed, since a stream may stay open for minutes.
  void lighten(bool may_send_again);

  /// The request went without any of it, so that is what later ones must begin with. Their guard
  /// goes in a note, since it may be the system prompt that was refused.
  void forget_edits();
  /// With the entry's follow-up, if a retry has given it one.
  std::vector<std::string_view> body(bool is_retry);
  /// What is known of a turn from the ledger, or from this request.
  conversation::Occasion occasion_of(std::size_t turn) const;
  /// Adds the entries for an answer. A client may send it back with or without its own prefill, and
  /// with or without our notice.
  /// `given` is the reply as the client got it, and `original` as the provider has it.
  void remember(Batch& batch, const conversation::Reply& given, const conversation::Reply& original,
                std::size_t choice, std::string_view notice) const;
  /// Likewise for a reply that has only an id yet.
  void remember_queued(Batch& batch, const conversation::Reply& reply) const;
  /// Lets a later request for this reply be checked.
  void remember_background(Batch& batch, std::string_view reply) const;
  /// For an answer of which the client may keep only a part, or with none, for one that we
  /// have not seen.
  conversation::Entry open_entry(const std::optional<conversation::Answer>& seen = {}) const;
  /// Adds what the ledger has to know of the earlier turns.
  void refresh(Batch& batch) const;

  const conversation::Conversation conversation;
  const Memo memo;
  conversation::Recalled recalled;
  conversation::Question question;
  std::optional<conversation::Prepared> prepared;

 private:
  conversation::Entry entry_with(std::string key, bool with_gist = true) const;
  conversation::Entry held_entry(std::string_view reply) const;
  conversation::Answer after_prefill(const conversation::Answer& answer) const;

  const Settings& settings_;
  const Request& request_;
  std::string_view source_;
  JsonValue body_;
  audit::Record& record_;
  /// How much of the request is as an earlier one was.
  std::size_t known_bytes_;
  conversation::TurnKeys keys_;
  std::optional<Splices> retry_;
  /// For each turn, if the ledger knows it.
  std::vector<std::optional<Instant>> times_;
  /// The entries that are due to be marked as used.
  std::vector<conversation::EntryId> used_;
};

}  // namespace nowline::call
