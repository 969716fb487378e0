#pragma once

#include <functional>

#include "discourse/history.hpp"
#include "discourse/parses.hpp"
#include "discourse/sum.hpp"
#include "language/language.hpp"
#include "nowline/context.hpp"
#include "text/memo.hpp"

namespace nowline::discourse {

struct Understanding {
  std::vector<Fact> facts;
  /// What the user's last turn asks to have worked out.
  std::vector<Sum> sums;
  /// For each message.
  std::vector<History::Said> said;
};

/// Reads the mentions of a conversation as they were meant, one message at a time.
class Reader {
 public:
  struct Options {
    /// Earlier messages go unread.
    bool is_partial = false;
    /// For dates that are to be stored: only a firm direction counts.
    bool is_cautious = false;
    /// May be null.
    Parses* parses = nullptr;
    /// Keeps each message's gist.
    Memo memo;
  };
  /// All that the messages so far have left behind.
  struct Progress {
    History history;
    /// Of the last message that was not in English, for one that is too short to show its own.
    const Language* language = nullptr;
    Speaker last_speaker = Speaker::user;
    std::vector<Sum> sums;
  };

  /// The policy must outlive it.
  Reader(TimeContext context, const Policy& policy, Options options = {false, false, nullptr, {}})
      : context_(std::move(context)),
        policy_(policy),
        options_(options),
        progress_{History(options.is_partial)} {}

  /// Gives the message's own facts, which last until the next call. `at` is missing if nobody knows
  /// when it was said. Throws Error as scan does.
  std::span<const Fact> read(Speaker speaker, std::string_view text, std::optional<Instant> at);

  /// Takes only a message's gist, and none of its facts.
  void skim(Speaker speaker, std::string_view text);

  /// How much of the messages before it any reading so far has gone by.
  History::Depth looked_back() const { return progress_.history.consulted(); }
  const Progress& progress() const { return progress_; }
  /// From that of a reader with the same zone, policy and options.
  void go_on_from(Progress earlier) { progress_ = std::move(earlier); }
  Understanding take() {
    return {std::move(progress_.history.facts()), std::move(progress_.sums),
            std::move(progress_.history.said())};
  }

 private:
  History::Said gist_of(Speaker speaker, std::string_view text, const Prose* prose);

  TimeContext context_;
  const Policy& policy_;
  Options options_;
  Progress progress_;
};

/// All of one message of the user's, said at the context's as-of.
Understanding read(std::string_view text, const TimeContext& context, const Policy& policy);

/// Messages, such as the last few before the newest.
struct Before {
  struct Message {
    Speaker speaker = Speaker::user;
    std::string text;
    std::optional<Instant> at;
  };

  /// Oldest first.
  std::vector<Message> messages;
  /// There were more.
  bool is_partial = false;
};

/// The user's newest message, at a cost that has a bound: of a long text, the beginning and the end
/// are read, and of earlier messages only as much as it depends on.
class Newest {
 public:
  /// The text and the policy must outlive it. `before` is called once at most.
  Newest(std::string_view text, std::function<Before()> before, const Policy& policy,
         Memo memo = {})
      : text_(text), before_(std::move(before)), policy_(policy), memo_(memo) {}

  /// As if it was said at the context's as-of.
  Understanding read(const TimeContext& context);
  Parses& parses() { return parses_; }

 private:
  Reader after_earlier(const TimeContext& context);

  std::string_view text_;
  std::function<Before()> before_;
  const Policy& policy_;
  Memo memo_;
  Parses parses_;
  Before earlier_;
  /// The most that any reading has asked for.
  History::Depth depth_ = History::Depth::nothing;
  std::optional<Reader::Progress> skimmed_;
};

/// So that the next turn need not parse an answer again. `prose` is of its `without_emphasis`.
void keep_gist_of_answer(const Prose& prose, const Memo& memo);
/// With spaces for Markdown's stars, so that no byte moves.
std::string without_emphasis(std::string_view text);

/// Where the memo has the reading of the first of them, it goes on from there.
Understanding read_all(const Before& dialogue, const TimeContext& context, const Policy& policy,
                       const Memo& memo, Parses* parses);

/// As much of a message as is worth reading. Of an earlier one that is less.
std::string shortened(std::string_view text, bool is_newest = false);

}  // namespace nowline::discourse
