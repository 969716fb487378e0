#include <algorithm>

#include "call/call.hpp"
#include "call/costs.hpp"
#include "conversation/protocols/content.hpp"
#include "text/text.hpp"

// What a call does about its findings: nothing, a notice, one more try, or withholding the calls.
namespace nowline::call {
namespace {

using conversation::Answer;
using conversation::token_count;

// Adds each count of `earlier` to the same one of `later`.
void add_counts(JsonValue earlier, JsonValue later, Splices& splices) {
  for (const JsonValue field : later.is_object() ? later : JsonValue()) {
    const auto first = token_count(earlier[field.key()]);
    if (const auto second = token_count(field); first && second) {
      splices.replace(field, std::to_string(*first + *second));
    }
    add_counts(earlier[field.key()], field, splices);
  }
}

void add_counts(std::string_view key, std::span<const std::string> earlier,
                std::vector<std::string>& later) {
  const auto usage_in = [key](JsonValue event) {
    JsonValue usage = event[key];
    for (const std::string_view owner : {"response", "interaction", "metadata"}) {
      usage = usage ? usage : event[owner][key];
    }
    return usage;
  };
  const auto has_usage = [&](const std::string& event) {
    return static_cast<bool>(usage_in(JsonDocument(conversation::data_of(event)).root()));
  };
  const auto first = std::find_if(earlier.rbegin(), earlier.rend(), has_usage);
  const auto second = std::find_if(later.rbegin(), later.rend(), has_usage);
  if (first != earlier.rend() && second != later.rend()) {
    const JsonDocument counted(conversation::data_of(*first));
    *second = conversation::edited_event(*second, [&](JsonValue data, Splices& splices) {
      add_counts(usage_in(counted.root()), usage_in(data), splices);
    });
  }
}

bool looks_structured(std::string_view answer) {
  answer = text::trim(answer);
  return (answer.starts_with('{') && answer.ends_with('}')) ||
         (answer.starts_with('[') && answer.ends_with(']'));
}

std::vector<Finding> findings_in(std::span<const CheckResult> results) {
  std::vector<Finding> findings;
  for (const CheckResult& result : results) {
    std::ranges::copy(result.findings, std::back_inserter(findings));
  }
  return findings;
}

}  // namespace

void Call::conclude() {
  if (relay_) {
    const std::size_t choice = end_choice_ - 1;
    const std::string notice = notice_after(answers().choices[choice], reply_->results[choice]);
    settle(answers(), choice, notice);
    if (!notice.empty()) {
      relay_->annotate(choice, notice);
    }
    schedule(&Call::read_stream, cost_of_parsing(relay_->unread()));
  } else if (!retry()) {
    shown_ ? deliver_held() : deliver_whole();
  }
}

// The follow-up has to come last, and a conversation held in place has already taken the first
// reply. Of a stream, only the calls can still be taken back.
bool Call::retry() {
  if (request_.strictest_mode() < CheckMode::retry || has_retried_ || !review_) {
    return false;
  }
  std::vector<Finding> findings = findings_in(reply_->results);
  std::erase_if(findings,
                [this](const Finding& one) { return request_.mode_of(one) < CheckMode::retry; });
  const conversation::Conversation& asked = outgoing_.value().conversation;
  const bool may_mend_stream =
      request_.may_retry_stream && reply_->results.size() == 1 &&
      std::ranges::any_of(findings, [](const Finding& one) { return !one.tool.empty(); });
  if (findings.empty() || (shown_ && !may_mend_stream) || asked.turns.back().answer ||
      asked.turns.back().room == conversation::Room::none || asked.held_in_place ||
      asked.is_repeated || collected_) {
    return false;
  }
  outgoing_->prepared.value().entry.follow_up = follow_up_for(findings, wording());
  sending_ = outgoing_->body(true);
  record_.retried_findings = shapes::of(CheckResult{.findings = findings}).findings;
  const Answer& refused = reply_->read.choices.front();
  record_.retried_calls = recorded_calls(refused, reply_->results.front());
  record_.retried_answer = record_.question ? std::optional(refused.text) : std::nullopt;
  // With the first request's key, a provider would only repeat its first reply.
  request_.headers.remove("idempotency-key");
  request_.headers.remove("content-encoding");
  first_ = std::exchange(reply_, std::make_unique<Reply>());
  has_retried_ = true;
  awaited_ = Need::send;
  return true;
}

// The retry failed, so the first reply stands, with a notice.
void Call::fall_back(std::string cause) {
  add_failure(std::move(cause));
  record_.retried_findings.clear();
  record_.retried_calls.clear();
  record_.retried_answer.reset();
  outgoing_.value().prepared.value().entry.follow_up.clear();
  reply_ = std::move(first_);
  relay_.reset();
  inflater_.reset();
  result_ = {};
  has_all_bytes_ = true;
  awaited_ = Need::bytes;
  schedule(&Call::conclude, body_->text.size());
}

bool Call::withholds() const {
  return std::ranges::any_of(reply_->results,
                             [this](const CheckResult& one) { return request_.blocks(one); });
}

void Call::deliver_whole() {
  Reply& reply = *reply_;
  const JsonValue body = reply.document.value().value();
  Splices splices(reply.plain());
  conversation::Reply given = reply.read;
  for (std::size_t choice = 0; choice < given.choices.size(); ++choice) {
    Answer& answer = given.choices[choice];
    const CheckResult& result = reply.results[choice];
    const JsonValue end = request_.protocol->answer_end(body, choice);
    std::string notice;
    if (request_.blocks(result)) {
      const conversation::Notice ending = withholding(answer, result.findings);
      notice = ending.in_content();
      std::ranges::transform(std::exchange(answer.calls, {}), std::back_inserter(record_.withheld),
                             &conversation::ToolCall::name);
      request_.protocol->withhold(body, choice, ending, splices);
    } else if (notice = end && !first_ ? notice_after(answer, result) : ""; !notice.empty()) {
      splices.append_text(end, notice);
    }
    settle(given, choice, notice);
  }
  if (first_) {
    const std::string_view usage = request_.protocol->usage_key;
    add_counts(first_->document.value().root()[usage], body[usage], splices);
  }
  if (!splices.empty()) {
    reply.bytes = splices.apply();
    reply.head.headers.remove("content-encoding");
  }
  reply.head.length = reply.bytes.size();
  pass_on();
}

void Call::deliver_held() {
  const conversation::Reply& shown = shown_.value();
  const Answer seen = shown.choices.empty() ? Answer() : shown.choices.front();
  const auto at_fault =
      static_cast<std::size_t>(
          std::ranges::find_if(reply_->results,
                               [this](const CheckResult& one) { return request_.blocks(one); }) -
          reply_->results.begin()) %
      reply_->results.size();
  const Answer& latest = reply_->read.choices[at_fault];
  conversation::Resumption how{shown, first_ ? first_->held : reply_->held, reply_->held};
  how.keeps_calls = !withholds();
  for (const CheckResult& result : reply_->results) {
    how.spared.push_back(reply_->results.size() > 1 && !request_.blocks(result));
  }
  if (first_) {
    // The second reply's reasoning is signed over a message that began otherwise, and its text
    // would say the first one's again.
    how.keeps_text = how.keeps_calls && (seen.text.empty() || latest.calls.empty());
    how.keeps_reasoning =
        how.keeps_calls && shown.blocks == 0 && seen.text.empty() && !seen.signature;
    // The first one's is signed over the request without the follow-up.
    if (seen.signature && request_.protocol->reasoning_binds_prefix) {
      outgoing_.value().prepared.value().entry.follow_up.clear();
    }
  } else {
    how.keeps_reasoning = how.keeps_calls;
  }

  conversation::Reply given = first_ || !how.keeps_calls ? shown : reply_->read;
  for (const std::string& event :
       first_ || !how.keeps_calls ? request_.protocol->resume(how) : std::vector<std::string>()) {
    request_.protocol->read_event(JsonDocument(conversation::data_of(event)).root(), given);
  }
  given.choices.resize(reply_->results.size());
  if (!how.keeps_calls) {
    how.notice = withholding(given.choices[at_fault], findings_in(reply_->results));
    std::ranges::transform(latest.calls, std::back_inserter(record_.withheld),
                           &conversation::ToolCall::name);
  } else if (given.choices.size() == 1) {
    // The text that the client has is the first reply's.
    CheckResult& result = reply_->results.front();
    result = first_ ? review_.value().check(given.choices.front()).value() : result;
    how.notice.text = notice_after(given.choices.front(), result);
  }
  for (std::size_t choice = 0; choice < given.choices.size(); ++choice) {
    if (how.spared[choice]) {
      given.choices[choice] = reply_->read.choices[choice];
    }
    settle(given, choice, how.spared[choice] ? "" : how.notice.in_content());
  }

  if (first_ || !how.notice.text.empty()) {
    std::vector<std::string> events = request_.protocol->resume(how);
    add_counts(request_.protocol->usage_key, first_ ? how.held : std::span<const std::string>(),
               events);
    reply_->held = std::move(events);
  }
  pass_on();
}

bool Call::is_parsed(const Answer& answer) const {
  const conversation::Conversation& asked = outgoing_.value().conversation;
  const auto& prefill = asked.turns.back().answer;
  return asked.structured_output || looks_structured(answer.text) ||
         (prefill && looks_structured(prefill->text + answer.text));
}

conversation::Notice Call::withholding(const Answer& shown,
                                       const std::vector<Finding>& findings) const {
  const bool is_refusal = is_parsed(shown);
  return {
      (is_refusal || shown.text.empty() ? "" : "\n\n") + notice_of_withholding(findings, wording()),
      is_refusal};
}

// A reply that may be resumed has to come back just as the provider gave it.
std::string Call::notice_after(const Answer& answer, const CheckResult& result) const {
  const bool is_due = checks() && request_.check >= CheckMode::annotate && !result.ok() &&
                      answers().resume_token.empty() && !is_parsed(answer);
  return is_due ? notice_for(result.findings, request_.context, wording()) : "";
}

// Records a choice as the client will get it.
void Call::settle(const conversation::Reply& given, std::size_t choice, std::string_view notice) {
  if (!review_) {
    return;
  }
  if (checks()) {
    const CheckResult& result = reply_->results[choice];
    std::ranges::copy(result.dates, std::back_inserter(result_.dates));
    std::ranges::copy(result.findings, std::back_inserter(result_.findings));
    result_.unchecked.insert(result.unchecked.begin(), result.unchecked.end());
    record_.set_result(result_);
  }
  if (record_.question && choice == 0) {
    record_.answer = given.choices[choice].text;
  }
  if (choice == 0 && !answers().choices.empty()) {
    record_.calls = recorded_calls(answers().choices.front(), result_);
    record_.omitted_calls = shapes::beyond_listed(answers().choices.front().calls.size());
  }
  outgoing_.value().remember(batch_, given, answers(), choice, notice);
}

std::vector<audit::Call> Call::recorded_calls(const Answer& answer,
                                              const CheckResult& result) const {
  constexpr std::size_t longest_schema = 16'384;
  std::vector<audit::Call> calls;
  for (const conversation::ToolCall& call : answer.calls | std::views::take(shapes::most_listed)) {
    audit::Call& own = calls.emplace_back(audit::Call{call.name});
    if (record_.question) {
      own.arguments = call.arguments;
      const std::string_view schema =
          conversation::schema_of(outgoing_.value().conversation.tools, call.name);
      own.schema =
          std::string(schema.size() <= longest_schema &&
                              std::ranges::count(result.findings, call.name, &Finding::tool) > 0
                          ? schema
                          : "");
    }
  }
  return calls;
}

const Wording& Call::wording() const {
  return Language::of(request_.policy.locale, question()).wording();
}

}  // namespace nowline::call
