#pragma once

#include <span>
#include <utility>
#include <vector>

#include "discourse/leaning.hpp"
#include "discourse/requests.hpp"

namespace nowline::discourse {

/// How far back a mention can count from another.
constexpr std::size_t reach_in_messages = 12;

/// Earlier messages are read from the same turn for so many in a row, so that each reading can go
/// on from the one before.
constexpr std::size_t stride_in_turns = 6;

/// Whether another mention could count from it.
bool can_anchor(const Fact& fact);

/// What the messages so far have settled, as the next one needs it.
class History {
 public:
  struct Said {
    Speaker speaker = Speaker::user;
    /// Where its facts end.
    std::size_t end = 0;
    Leaning leaning;
    bool asks = false;
    bool asks_time = false;
    Cues cues;
    /// It asks for something that has not come up before.
    bool opens_request = false;
    bool refuses = false;
    bool corrects = false;
    /// "Book it".
    bool takes_it = false;
    /// What its question is for.
    bool asks_when = false;
    bool asks_birth = false;
    /// It asks for another time, or a choice of them, and may name none.
    bool reopens = false;
    /// It has the model write a text, which may be of any day.
    bool composes = false;
    /// It asks what time or day it is.
    bool asks_now = false;
    /// Of its last question.
    Cues question;
    bool accepts = false;
    /// It is about a story, a puzzle or a text's wording.
    bool invents = false;
    /// Of the places that it names.
    std::vector<std::string_view> zones;
    /// It names one whose zone we do not know.
    bool names_other_place = false;
    /// Of a stay.
    std::optional<int> nights;
    /// Only of the user's messages.
    std::vector<Request> requests;
  };
  struct Earlier {
    /// Missing if no one time is under discussion.
    std::optional<std::size_t> fact;
    /// Several are, or messages went unread that may name one.
    bool is_unsure = false;
    /// How many messages back.
    std::size_t distance = 0;
  };

  explicit History(bool is_partial) : is_partial_(is_partial) {}

  std::vector<Fact>& facts() { return facts_; }
  const std::vector<Fact>& facts() const { return facts_; }
  std::vector<Said>& said() { return said_; }
  void add(Said said) { said_.push_back(std::move(said)); }
  std::size_t size() const { return said_.size(); }

  /// The time under discussion.
  Earlier earlier();
  /// The one month that the last exchange names, if only in passing.
  std::optional<std::size_t> month_in_passing();
  /// Of the question that is being answered, or else of the last request.
  Leaning leaning();
  /// Whether a recent clause that gave these days has this word.
  bool dates(std::string_view word, const DateRange& days);
  bool is_answering();
  /// The cues of that question, for a use that is not worth reading earlier messages for.
  std::optional<Cues> question() const {
    const bool asks =
        !said_.empty() && said_.back().speaker == Speaker::assistant && said_.back().asks;
    return asks ? std::optional(said_.back().question) : std::nullopt;
  }
  bool has_asked_time();
  const Fact* birth();
  /// Marks the one time that the assistant has just offered, if there is one.
  const Fact* accept_offer();

  /// How much it was asked of the earlier messages. Their gist is the same at any time and in any
  /// zone, and far quicker to read than their facts.
  enum class Depth { nothing, gist, facts };
  Depth consulted() const { return consulted_; }

 private:
  std::span<const Said> recent(Depth depth = Depth::facts);
  std::span<const Fact> recent_facts();
  std::size_t begin_of(const Said& said) const {
    return &said == said_.data() ? 0 : (&said)[-1].end;
  }
  /// The most exact fact of each different day.
  std::vector<std::size_t> days_in(const Said& said) const;

  std::vector<Fact> facts_;
  std::vector<Said> said_;
  bool is_partial_;
  Depth consulted_ = Depth::nothing;
};

}  // namespace nowline::discourse
