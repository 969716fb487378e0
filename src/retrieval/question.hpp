#pragma once

#include <optional>

#include "discourse/reader.hpp"
#include "retrieval/document.hpp"

namespace nowline::retrieval {

/// Which end of a series a question asks for.
enum class Order { none, latest, first };

/// A question, with the time that it is about taken out of its words.
struct Question {
  std::string words;
  /// The world is seen as it stood at this instant, which is never after the context's as-of.
  Instant as_of;
  /// The question's own words moved it.
  bool is_moved = false;
  /// The words that set the as-of or the window, if any did.
  std::string expression;
  /// From the first of its times to the last.
  std::optional<Reading> reading;
  /// What documents must date from or speak of. Empty if the reading set the as-of instead.
  std::vector<Reading> windows;
  /// How far outside them is still near.
  std::chrono::days margin{2};
  /// They are still to come, so documents can only speak of them.
  bool is_ahead = false;
  /// Whether the expression may also be part of a name, as in "the 2018 final".
  bool may_be_a_name = false;
  /// The window's last instant, if the question may be about how things stood then.
  std::optional<Instant> stood_at;
  /// Why a time in the question was not used.
  std::string notice;

  Order order = Order::none;
  std::string order_words;
  /// For a follow-up: the subject of the turn before.
  std::string earlier_words;

  bool has_window() const { return !windows.empty(); }
  /// Leaves it as if it had named no time.
  void drop_window();
  bool in_window(Instant instant, Instant::duration beyond = {}) const;
  std::string all_words() const {
    return earlier_words.empty() ? words : earlier_words + ' ' + words;
  }

  /// Says whose midnights the dates with no time of day are, and who is asking.
  void set_zones(const Zone& of_collection, const Zone& own);
  /// With each such date moved to the asker's midnight, if the question names days.
  Dates as_asked(const Dates& dates) const { return zones ? moved(dates) : dates; }
  Dates moved(const Dates& dates) const;
  std::optional<std::pair<Zone, Zone>> zones;
};

/// `before` may hold the conversation so far.
Question read_question(std::string_view text, const TimeContext& context, const Policy& policy,
                       const discourse::Before& before = {});

}  // namespace nowline::retrieval
