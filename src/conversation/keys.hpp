#pragma once

#include <memory>

#include "conversation/conversation.hpp"
#include "conversation/ledger.hpp"
#include "text/digest.hpp"

namespace nowline::conversation {

/// Where each digest in a key ends. They go from the turn outward, so the more that two keys have
/// in common, the likelier they are of one conversation.
namespace key_end {
constexpr std::size_t question = 8;
/// Its answer is all zeros in an open key, which is for a turn whose answer may not come back
/// whole.
constexpr std::size_t turn = 16;
constexpr std::size_t previous = 20;
constexpr std::size_t history = 28;
constexpr std::size_t system = 32;
constexpr std::size_t zone = 36;
}  // namespace key_end

// Then comes its answer's signature, if it has one. In an open key, marks come there: digests of
// ever longer beginnings of the answer that was streamed.
//
// A key ends with a gist and a name, which is greater for a later one. The gist is a digest of all
// that its note says but for the time of day, and then one of the gist before it.
constexpr std::size_t own_gist_bytes = 4;
constexpr std::size_t gist_bytes = 8;
constexpr std::size_t name_bytes = 12;

/// The id of the audit record whose request made it.
std::string request_of(const Entry& entry);

/// What the keys of a request's turns are made of. A later request that begins with the same bytes
/// takes them over.
struct TurnDigests {
  struct Turn {
    /// Where its message ends in the request.
    std::size_t end = 0;
    Digest question;
    /// As the next turn's key has them.
    Digest previous;
    Digest history;
    std::string answered;
    std::string open;
  };

  /// `source` is the request. Its first `common` bytes are those that `earlier` is of.
  static TurnDigests of(const Conversation& conversation, std::string_view source,
                        const Digest& scope, std::string_view zone,
                        const TurnDigests* earlier = nullptr, std::size_t common = 0);

  Digest scope;
  Digest system;
  Digest zone;
  std::vector<std::shared_ptr<const Turn>> turns;
};

/// What identifies each turn of one request within its scope. The conversation must outlive it.
class TurnKeys {
 public:
  /// What a turn's entry would begin with, in each format.
  struct Forms {
    std::string_view answered;
    std::string_view open;
    /// Empty unless it ends a run of messages.
    std::string_view first_answered;
    std::string_view first_open;
  };

  TurnKeys(const Conversation& conversation, TurnDigests digests)
      : conversation_(conversation), digests_(std::move(digests)) {}

  const TurnDigests& digests() const { return digests_; }

  /// These take a second pass over the text, which only a ledger that began in format 1 needs.
  void add_first_format();

  /// For `Details::application`.
  std::string application() const;

  Forms of(std::size_t turn) const;
  /// How the newest turn's key begins, whatever its answer.
  std::string unanswered() const { return digests_.turns.back()->open.substr(0, key_end::zone); }
  /// Afterwards nothing may be asked of an earlier turn.
  void keep_only_last();
  /// The turns that may have an entry. The newest is among them only if it cannot be touched.
  std::size_t earlier() const;
  /// Nothing if the request has no past.
  std::optional<Lookup> lookup() const;

  /// How the key of a reply or a conversation that the provider holds begins.
  std::string held(std::string_view id) const;
  /// Likewise, of a turn that the client may send again with this token.
  std::string resumed(std::string_view token) const;

  /// The digests of so many messages before a turn's own, or of as many as there are.
  std::string lead(std::size_t turn, std::size_t count) const;
  /// How the newest turn's open key begins, if this much of its answer was streamed.
  std::string open_after(const Answer& seen) const;
  /// False for an open key of whose answer the turn's cannot be a part.
  bool may_have(std::size_t turn, std::string_view key) const;

 private:
  const Conversation& conversation_;
  TurnDigests digests_;
  /// Answered and open. Empty unless they have been added.
  std::vector<std::pair<std::string, std::string>> first_forms_;
};

/// An open key, whole or in part, with this answer in it.
std::string answered_key(std::string open, const Answer& answer);

}  // namespace nowline::conversation
