#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "audit/json.hpp"
#include "audit/log.hpp"
#include "language/language.hpp"
#include "nowline/check.hpp"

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
};

constexpr std::array<std::string_view, 6> verdict_names = {
    "ok", "time_missing", "stale_prompt", "stale_memory", "model_error", "passed_through"};

/// What is known of one request. It never holds a credential.
struct Record {
  std::string id;
  Instant received_at;
  TimeContext context;
  /// The policy's settings that differ from their defaults.
  Json policy;
  std::string_view protocol;
  std::string model;
  std::string conversation;
  bool streamed = false;
  bool passed_through = false;

  std::string note;
  bool time_given = false;
  /// When the person's turn was written, which in a tool loop is before the as-of.
  Instant asked_at;
  std::vector<Mention> expressions;
  Expectation expectation;
  bool clock_in_prompt = false;
  /// Another day that is named as today, as it was spelled.
  std::string stale_in_prompt;
  std::string stale_in_memory;
  /// The ledger entry of the turn before, or 0.
  std::int64_t earlier_turn = 0;

  /// The ids of the documents in the note.
  std::vector<std::string> retrieved;

  int status = 0;
  bool checked = false;
  CheckResult result;
  /// The findings of a first answer that a retry replaced.
  std::vector<Finding> retried_findings;
  std::optional<std::int64_t> input_tokens;
  std::optional<std::int64_t> cached_tokens;
  std::optional<std::int64_t> output_tokens;
  /// What went wrong in our own steps or on the way upstream.
  std::vector<std::string> failures;

  /// Only if the operator has turned that on.
  std::optional<std::string> question;
  std::optional<std::string> answer;
  /// For `check` to finish what `prepare` began.
  std::string pending_turn;

  Verdict verdict() const;
  /// "ok", "flagged" or "skipped".
  std::string_view check_status() const;
  StoredRecord stored() const;
};

/// Unique, and in order of time.
std::string new_id(Instant received_at);
std::string id_prefix(Instant received_at);

/// What a finding means, as one sentence.
std::string message_of(const Finding& finding, const Wording& wording);

Json to_json(const std::vector<Finding>& findings);

/// The fields `dates`, `unexpected` and `findings`.
void add_result(Json& json, const CheckResult& result);

/// What a stored record's answer is held against.
Expectation expectation_of(const Json& record);

/// Adds the check of an answer to a record that had none.
void complete(StoredRecord& record, const CheckResult& result);

}  // namespace nowline::audit
