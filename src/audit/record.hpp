#pragma once

#include <array>

#include "audit/log.hpp"
#include "check/shapes.hpp"
#include "discourse/shapes.hpp"

namespace nowline::audit {

/// How far a request got. With the record's facts it gives the verdict, the check and the state.
enum class Outcome {
  /// It was answered, or is yet to be, and the answer was not checked.
  unchecked,
  checked,
  /// The client asked for it to go untouched.
  passed_through,
  /// It looked like a request to a model, and could not be read.
  unread,
  /// The provider gave an error, with its status or after it, or could not be reached.
  upstream_failed,
  /// No answer was seen: the client left, or the provider queued the request.
  unanswered,
};

// docs/gateway.md says what each name means.
inline constexpr std::array<std::string_view, 8> verdicts = {
    "ok",          "time_missing",   "stale_prompt",    "stale_memory",
    "model_error", "passed_through", "upstream_failed", "unanswered"};
inline constexpr std::array<std::string_view, 4> check_results = {"skipped", "ok", "flagged",
                                                                  "partial"};
inline constexpr std::array<std::string_view, 12> states = {
    "ok",           "mended",       "flagged",        "withheld", "partial",         "unchecked",
    "stale_prompt", "time_missing", "passed_through", "unread",   "upstream_failed", "unanswered"};

/// Who gave the user's zone. The body does so with a label, such as an agent's environment block.
enum class ZoneSource { caller, setting, body, unknown };
std::string_view name_of(ZoneSource source);

struct Expression : shapes::Mention {
  std::optional<bool> needs_neighbours;
  std::optional<discourse::Frame> frame;
  std::optional<discourse::Role> role;
  std::optional<discourse::Omission> no_line;
  /// Missing if its own text gives the same reading.
  std::optional<shapes::Footing> footing;
  std::optional<shapes::CountsFrom> counts_from;
  NOWLINE_FIELDS_AFTER(shapes::Mention, needs_neighbours, frame, role, no_line, footing,
                       counts_from)
};

/// A call that a model made. All but its name is kept only with the text.
struct Call {
  static constexpr std::string_view type_name = "RecordedCall";
  std::string name;
  std::optional<std::string> arguments;
  /// Of a tool that was called wrongly.
  json::IfAny<std::string> schema;
  NOWLINE_FIELDS(name, arguments, schema)
};

/// What is known of one request. It never holds a credential.
struct Record : shapes::Checked {
  int version = 1;
  std::string id;
  Instant as_of;
  shapes::ZoneName time_zone;
  std::optional<ZoneSource> zone_from;
  Date local_date;
  /// The version of the zone database.
  json::IfAny<std::string> tzdata;
  Outcome outcome = Outcome::unchecked;
  /// Whether a note reached the model.
  bool gave_time = false;
  /// The status with which the provider refused our edit, after which the client's own bytes went.
  std::optional<int> edit_refused;
  json::IfAny<std::string> profile;
  std::string protocol;
  std::string model;
  json::OrNull<std::string> conversation;
  /// As `name_of_user` gives it.
  json::IfAny<std::string> end_user;
  /// Of a request in a batch.
  json::IfAny<std::string> custom_id;
  /// Of a conversation with no name: the id of its first request that the ledger still knows.
  json::IfAny<std::string> thread;
  bool streamed = false;
  json::OrNull<int> status;
  /// The settings that differ from their defaults, and the request's own terms.
  json::Object policy;

  std::string note;
  std::vector<Expression> expressions;
  std::vector<DateRange> windows;
  /// In a tool loop, when the person's turn was written.
  std::optional<Instant> asked_at;
  bool clock_in_prompt = false;
  /// Another day that is named as today, as it was spelled.
  json::OrNull<std::string> stale_today_in_prompt;
  json::OrNull<std::string> stale_today_in_memory;
  /// The ledger entry of the turn before: its id, or 0 and its key if it had none yet.
  std::int64_t earlier_turn = 0;
  std::optional<json::Bytes> earlier_entry;
  /// The ids of the documents in the note.
  json::IfAny<std::vector<std::string>> retrieved;

  /// Those of a first answer that a retry replaced.
  json::IfAny<std::vector<shapes::Finding>> retried_findings;
  json::IfAny<std::vector<Call>> retried_calls;
  json::IfAny<std::vector<Call>> calls;
  /// The tools whose calls the client did not get.
  json::IfAny<std::vector<std::string>> withheld;
  json::OrNull<std::int64_t> input_tokens;
  json::OrNull<std::int64_t> cached_tokens;
  json::OrNull<std::int64_t> output_tokens;
  /// What went wrong in our own steps or on the way upstream.
  json::IfAny<std::vector<std::string>> failures;
  /// What was wrong with the request, and did not stop it.
  json::IfAny<std::vector<std::string>> warnings;
  /// Only if the operator has turned that on.
  std::optional<std::string> question;
  std::optional<std::string> answer;
  std::optional<std::string> retried_answer;

  /// For `check` to finish what `prepare` began.
  std::optional<json::Bytes> pending_turn;
  std::optional<std::vector<DateRange>> mentioned;
  std::optional<std::vector<DateRange>> supplied;

  /// How many more there were than are listed.
  std::optional<std::int64_t> omitted_expressions;
  std::optional<std::int64_t> omitted_calls;

  /// The outcome, as the manual spells it.
  struct Spelled {
    json::Choice<verdicts> verdict;
    json::Choice<check_results> check;
    std::optional<json::Choice<states>> state;
    NOWLINE_FIELDS(verdict, check, state)
  };
  static void fields(auto& self, auto&& field) {
    NOWLINE_EACH(NOWLINE_FIELD, version, id, as_of, time_zone, zone_from, local_date, tzdata)
    Spelled spelled{self.verdict(), self.check(), self.state()};
    Spelled::fields(spelled, field);
    if constexpr (!std::is_const_v<std::remove_reference_t<decltype(self)>>) {
      self.set_outcome(spelled);
    }
    NOWLINE_EACH(NOWLINE_FIELD, profile, protocol, model, conversation, streamed, status,
                 edit_refused, policy, note, expressions, omitted_expressions, windows, asked_at,
                 clock_in_prompt, stale_today_in_prompt, stale_today_in_memory, earlier_turn,
                 earlier_entry, retrieved, dates, findings, omitted_findings, unchecked,
                 retried_findings, withheld, input_tokens, cached_tokens, output_tokens, failures,
                 warnings, question, answer, pending_turn, mentioned, supplied, thread, calls,
                 omitted_calls, retried_calls, retried_answer, end_user, custom_id)
  }

  static Record begin(Instant received_at, const TimeContext& context);
  static Record read(std::string_view text);

  /// Where a wrong "today" came from, if one did.
  std::string_view verdict() const;
  std::string_view check() const;
  /// What became of it. Only one whose answer was checked whole and found sound is "ok".
  std::string_view state() const;
  void set_outcome(const Spelled& spelled);

  Counts counts() const {
    return {1, findings.empty() ? 0 : 1, input_tokens.value_or(0), cached_tokens.value_or(0)};
  }
  void set_expressions(std::span<const discourse::Fact> facts, const Zone& zone);
  void set_result(const CheckResult& result);
  StoredRecord stored(Instant received_at) const;
};

/// What stands for an end user wherever anything of theirs is stored: a hash, or nothing for none.
std::string name_of_user(std::string_view given);

/// How the id of any record made at this instant begins.
std::string id_prefix(Instant received_at);

}  // namespace nowline::audit

template <>
struct nowline::json::As<nowline::audit::ZoneSource> : ByName<audit::ZoneSource::unknown> {};
