#pragma once

#include <set>

#include "discourse/reader.hpp"
#include "nowline/check.hpp"
#include "text/memo.hpp"
#include "timeline/deadlines.hpp"
#include "timeline/hours.hpp"
#include "timeline/records.hpp"

namespace nowline::check {

/// How far behind a model's own sense of the year may be.
constexpr int years_of_training = 6;

using discourse::ClockSpan;
using timeline::Arguments;
using timeline::Call;
using timeline::clock_spelled;
using timeline::Name;
using timeline::Place;
using timeline::Value;
using timeline::whole_day;

struct Message {
  /// For a text that is not in the request as it stands.
  static Message saying(discourse::Speaker speaker, std::string text, std::optional<Instant> at);

  /// A tool's is any text that is data: a result, a passage, a system prompt.
  discourse::Speaker speaker = discourse::Speaker::user;
  std::string_view text;
  std::optional<Instant> at;
  std::vector<Call> calls;
  bool is_system = false;
  /// It is the application's own prompt.
  bool instructs = false;
  /// Of a result.
  Call answers;
  std::shared_ptr<const std::string> own_text;
};

/// How a dialogue is read.
struct Manner {
  /// The provider holds earlier messages.
  bool has_unseen = false;
  /// What earlier requests have read already. It changes no result.
  Memo memo;
  /// Likewise, what this one has parsed for another zone. May be null.
  discourse::Parses* parses = nullptr;
};

/// What the tools have told, and the rules that stand over every request.
struct Timeline {
  timeline::Records records;
  timeline::Hours hours;
  std::vector<timeline::Limit> limits;
  /// Otherwise instructions or results of this turn went unread.
  bool is_whole = true;
};

/// The times in texts that the model was shown as data. It may repeat any of them.
struct Supplied {
  bool has(const DateRange& range) const;

  std::set<std::pair<std::optional<Date>, std::optional<Date>>> ranges;
  /// The ends of the ranges.
  std::set<Date> days;
  std::set<Instant> instants;
  /// In seconds from midnight, by the user's clocks or with no zone.
  std::set<int> clocks;
  /// Those of them that are in no result.
  std::set<int> standing_clocks;
  /// Those that a tool gave by other clocks than the user's.
  std::vector<discourse::Fact> stamps;
  std::set<std::string> zones;
  /// The application speaks of a fiscal year, so a quarter may not be the calendar's.
  bool is_fiscal = false;
  /// Otherwise what went unread may have given any time.
  bool is_whole = true;
};

/// All that a reply can be held against. The policy and the messages' texts must outlive it.
class Evidence {
 public:
  /// Oldest first. The newest messages are read, up to a limit.
  Evidence(std::vector<Message> messages, TimeContext now, const Policy& own_policy,
           const Manner& own_manner = {});
  /// For a question that has been read already.
  Evidence(discourse::Understanding question, TimeContext now, const Policy& own_policy,
           bool has_results = false);
  Evidence(const Expectation& expectation, TimeContext now, const Policy& own_policy);

  /// Makes this the one window, outside which any date is a finding.
  void require(const DateRange& window);

  /// Read when first needed, since most replies are sound without it.
  const Supplied& supplied() const;
  /// By the results since the user's last turn.
  const Supplied& supplied_in_turn() const;
  const Timeline& timeline() const;
  /// The last so many of the calls since the user's last turn, each as of when it was made.
  std::vector<std::shared_ptr<const Arguments>> calls_so_far(std::size_t most) const;
  /// Those of the user's last turn.
  std::span<const discourse::Fact> asked() const;
  /// Of all the messages of that turn.
  discourse::Cues asked_cues() const;
  /// Whether any of them has this property.
  bool turn(bool discourse::History::Said::* property) const;
  bool has_results() const { return has_results_; }
  bool was_supply_needed() const {
    return supplied_.has_value() || supplied_in_turn_.has_value() || timeline_.has_value();
  }
  /// Of as much as was needed.
  bool has_read_all() const {
    return (!supplied_ || supplied_->is_whole) &&
           (!supplied_in_turn_ || supplied_in_turn_->is_whole) &&
           (!timeline_ || timeline_->is_whole);
  }
  /// Whether a tool was called after this message, and before the user's last turn.
  bool was_acted_on(std::size_t message) const { return last_acted_ > message; }
  /// Whether it is a date that the user gave or agreed to. The model's own excuse nothing.
  bool is_given(const discourse::Fact& fact) const;
  /// In a form that needs no text.
  Expectation expectation() const;
  /// What now is, as a finding's ground.
  Ground clock() const;

  TimeContext context;
  const Policy& policy;
  Manner manner;
  discourse::Understanding read;
  /// The first message of the user's last turn, and the one after its last.
  std::size_t turn_begin = 0;
  std::size_t turn_end = 0;
  /// Those made before that turn.
  std::vector<Call> earlier_calls;
  std::vector<DateRange> windows;
  bool is_strict = false;
  /// Earlier messages went unread.
  bool is_partial = false;
  /// The user has set a story or a puzzle, in which any day may be today.
  bool is_invented = false;

 private:
  void find_last_turn();
  Supplied supplied_from(std::size_t first) const;
  void add_fact(const DateRange& range, discourse::Stance stance);

  std::vector<Message> data_;
  std::vector<std::pair<Call, std::optional<Instant>>> calls_of_turn_;
  std::vector<DateRange> given_;
  /// Where those since the user's last turn begin.
  std::size_t data_of_turn_ = 0;
  std::size_t last_acted_ = 0;
  bool has_results_ = false;
  mutable std::optional<Supplied> supplied_;
  mutable std::optional<Supplied> supplied_in_turn_;
  mutable std::optional<Timeline> timeline_;
};

/// The dates that a text states, but for a stale claim of today, which excuses nothing.
std::vector<DateRange> dates_given(std::string_view text, const std::vector<Mention>& mentions,
                                   const TimeContext& context);

CheckResult check_text(std::string_view text, const Evidence& evidence);
/// All the calls of one reply, which may share the work between them.
CheckResult check_calls(std::span<const Call> calls, const Evidence& evidence);
/// Both.
CheckResult check_reply(std::string_view text, std::span<const Call> calls,
                        const Evidence& evidence);
/// Whether any argument stands for a time, or it may act on something that has one.
bool names_time(const Call& call, const TimeContext& context, const Policy& policy);

/// Whether a system prompt sets a time limit, such as a window for refunds.
bool states_limit(std::string_view instructions, const Policy& policy, const Memo& memo);

/// Whether a tool's result is short prose with a figure in it, which may set one.
bool may_be_policy(std::string_view result);

}  // namespace nowline::check
