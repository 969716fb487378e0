#pragma once

#include "audit/log.hpp"
#include "check/shapes.hpp"
#include "discourse/shapes.hpp"

namespace nowline::audit {

/// Where a wrong "today" came from, if one did.
enum class Verdict {
  ok,
  /// No note reached the model.
  time_missing,
  /// The application's system prompt names another day as today.
  stale_prompt,
  /// The answer has findings, and replayed history names another day as today.
  stale_memory,
  /// The answer has findings, though the model was given the right time and no other.
  model_error,
  /// The client asked for the request to go untouched.
  passed_through,
  /// The provider gave an error, with its status or after it, or could not be reached.
  upstream_failed,
  /// No answer was seen: the client left, or the provider queued the request.
  unanswered,
};
/// Who gave the user's zone. The body does so with a label, such as an agent's environment block.
enum class ZoneSource { caller, setting, body, unknown };
enum class CheckStatus { skipped, ok, flagged };

/// What became of a request. Only one whose answer was checked and found sound is `ok`.
enum class State {
  ok,
  /// The first answer had findings, and a retry's has none.
  mended,
  flagged,
  withheld,
  unchecked,
  stale_prompt,
  time_missing,
  passed_through,
  upstream_failed,
  unanswered,
};

std::string_view name_of(Verdict verdict);
std::string_view name_of(State state);
std::string_view name_of(CheckStatus status);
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
  Verdict verdict = Verdict::time_missing;
  CheckStatus check = CheckStatus::skipped;
  /// Is not stored, but worked out for whoever reads the record.
  std::optional<State> state;
  json::IfAny<std::string> profile;
  std::string protocol;
  std::string model;
  json::OrNull<std::string> conversation;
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

  NOWLINE_FIELDS(version, id, as_of, time_zone, zone_from, local_date, verdict, check, profile,
                 protocol, model, conversation, streamed, status, policy, note, expressions,
                 windows, asked_at, clock_in_prompt, stale_today_in_prompt, stale_today_in_memory,
                 earlier_turn, earlier_entry, retrieved, dates, findings, retried_findings,
                 withheld, input_tokens, cached_tokens, output_tokens, failures, warnings, question,
                 answer, pending_turn, mentioned, supplied, state, thread, calls, retried_calls,
                 retried_answer)

  static Record begin(Instant received_at, const TimeContext& context);
  static Record read(std::string_view text);

  bool gave_time() const {
    return verdict != Verdict::time_missing && verdict != Verdict::passed_through;
  }
  State outcome() const;
  Counts counts() const {
    return {1, findings.empty() ? 0 : 1, input_tokens.value_or(0), cached_tokens.value_or(0)};
  }
  void set_expressions(std::span<const discourse::Fact> facts, const Zone& zone);
  /// Also settles the verdict.
  void set_result(const CheckResult& result);
  StoredRecord stored(Instant received_at) const;
};

/// How the id of any record made at this instant begins.
std::string id_prefix(Instant received_at);

}  // namespace nowline::audit

template <>
struct nowline::json::As<nowline::audit::Verdict> : ByName<audit::Verdict::unanswered> {};
template <>
struct nowline::json::As<nowline::audit::ZoneSource> : ByName<audit::ZoneSource::unknown> {};
template <>
struct nowline::json::As<nowline::audit::CheckStatus> : ByName<audit::CheckStatus::flagged> {};
template <>
struct nowline::json::As<nowline::audit::State> : ByName<audit::State::unanswered> {};
