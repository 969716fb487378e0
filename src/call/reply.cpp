#include <algorithm>

#include "call/call.hpp"
#include "call/costs.hpp"
#include "text/text.hpp"

// A call's steps from the reply's head on.
namespace nowline::call {
namespace {

using conversation::Answer;
using conversation::token_count;

// Room for an event that carries a generated image.
constexpr std::size_t largest_event = std::size_t{32} << 20U;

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

bool looks_structured(std::string_view answer) {
  answer = text::trim(answer);
  return (answer.starts_with('{') && answer.ends_with('}')) ||
         (answer.starts_with('[') && answer.ends_with(']'));
}

bool says_something(const Answer& answer) {
  return !text::trim(answer.spoken()).empty() || !answer.calls.empty();
}

}  // namespace

void Call::on_head(Head head) {
  const std::string_view encoding = head.headers["content-encoding"];
  const bool is_compressed = http::Inflater::reads(encoding);
  const bool is_readable = head.status == 200 && request_.purpose == Purpose::answer &&
                           (is_compressed || http::is_plain(encoding));
  const bool is_stream = text::lower(head.headers["content-type"]).starts_with("text/event-stream");
  reply_->head = std::move(head);
  awaited_ = Need::bytes;

  if (first_ && (!is_readable || is_stream)) {
    fall_back(fmt::format("The retry was answered with {}.", reply_->head.status));
  } else if (!is_readable) {
    pass_on();
  } else if (is_stream) {
    // A stream cannot be taken back, so on one a retry becomes a notice.
    relay_.emplace(*request_.protocol, checks() && request_.check >= CheckMode::annotate);
    inflater_ = is_compressed ? std::make_unique<http::Inflater>() : nullptr;
    Head& own = delivery_.head.emplace(reply_->head);
    own.headers.remove("content-encoding");
    own.length.reset();
  }
}

void Call::on_bytes(std::string_view bytes, bool is_last) {
  has_all_bytes_ = is_last;
  std::string& unread = reply_->bytes;
  unread += bytes;
  const std::size_t cost = cost_of_parsing(unread.size(), reply_->head.headers);
  if (relay_ && !is_passing_) {
    schedule(&Call::read_stream, cost + cost_of_parsing(relay_->unread()));
  } else if (first_ && unread.size() > settings_.max_body()) {
    fall_back("The retry's reply was too large to read.");
  } else if (is_passing_ || unread.size() > settings_.max_body()) {
    pass_on();
  } else if (is_last) {
    schedule(&Call::read_whole, cost);
  }
}

void Call::on_break(int status, std::string cause) {
  if (first_ && !is_closed_ && status != client_left) {
    fall_back(std::move(cause));
    return;
  }
  add_failure(std::move(cause));
  close(status);
  is_broken_ = true;
  step_ = nullptr;
  awaited_ = Need::nothing;
  delivery_ = {};
}

// From here on the reply goes through unread.
void Call::pass_on() {
  if (!std::exchange(is_passing_, true) && !relay_) {
    delivery_.head = reply_->head;
  }
  if (relay_) {
    relay_->flush(delivery_.bytes);
  }
  close(reply_->head.status);
  delivery_.bytes +=
      inflater_ ? inflater_->inflate(reply_->bytes, settings_.max_body()) : reply_->bytes;
  reply_->bytes.clear();
  delivery_.is_last = has_all_bytes_;
  awaited_ = has_all_bytes_ ? Need::nothing : Need::bytes;
}

void Call::read_stream() {
  conversation::StreamRelay& relay = relay_.value();
  const std::string bytes = std::exchange(reply_->bytes, {});
  relay.add(inflater_ ? inflater_->inflate(bytes, settings_.max_body()) : bytes);
  if (const auto finished = relay.advance(delivery_.bytes)) {
    check_from(*finished, *finished + 1);
    return;
  }

  // A client may stop reading at the last event.
  if (relay.has_ended()) {
    close(reply_->head.status);
  }
  const std::vector<Answer>& choices = relay.reply().choices;
  if (has_all_bytes_ && !is_closed_ && !std::ranges::all_of(choices, &Answer::finished)) {
    add_failure("The stream ended before the answer did.");
    close(upstream_broke);
  }
  if (has_all_bytes_ || relay.unread() > largest_event) {
    pass_on();
  }
}

void Call::read_whole() {
  Reply& reply = *reply_;
  if (!http::is_plain(reply.head.headers["content-encoding"])) {
    reply.inflated = http::Inflater().inflate(reply.bytes, settings_.max_body());
  }
  const JsonValue body = reply.document.emplace(reply.plain()).root();
  reply.read = request_.protocol->read_reply(body);
  if (first_ && (body["error"] || std::ranges::none_of(reply.read.choices, says_something))) {
    fall_back("The retry's reply held no answer.");
  } else {
    check_from(0, reply.read.choices.size());
  }
}

void Call::check_from(std::size_t choice, std::size_t end) {
  next_choice_ = choice;
  end_choice_ = end;
  reply_->results.resize(answers().choices.size());
  if (choice == end || !checks()) {
    schedule(&Call::conclude, cost_of_parsing(reply_->plain().size()));
    return;
  }
  std::size_t cost = answers().choices[choice].text.size();
  for (const conversation::ToolCall& call : answers().choices[choice].calls) {
    cost += call.arguments.size();
  }
  schedule(&Call::check, cost + cost_of_entry * review_.value().expectation.supplied.size());
}

void Call::check() {
  CheckResult& result = reply_->results[next_choice_];
  result = review_.value().check(answers().choices[next_choice_]);
  if (!result.ok() && !review_->has_read_history()) {
    schedule(&Call::read_history, request_.body.size());
  } else {
    const std::size_t cost = cost_;
    check_from(next_choice_ + 1, end_choice_);
    cost_ = std::max(cost_, cost);
  }
}

void Call::read_history() {
  review_.value().read_history();
  check_from(next_choice_, end_choice_);
}

void Call::conclude() {
  if (!relay_) {
    if (!retry()) {
      deliver_whole(request_.check >= CheckMode::annotate && !first_);
    }
    return;
  }
  const std::size_t choice = end_choice_ - 1;
  if (const std::string notice = settle(choice, request_.check >= CheckMode::annotate);
      !notice.empty()) {
    relay_->annotate(choice, notice);
  }
  schedule(&Call::read_stream, cost_of_parsing(relay_->unread()));
}

// The follow-up has to come last, and a conversation held in place has already taken the first
// reply.
bool Call::retry() {
  std::vector<Finding> findings;
  for (const CheckResult& result : reply_->results) {
    std::ranges::copy(result.findings, std::back_inserter(findings));
  }
  if (request_.check != CheckMode::retry || first_ || findings.empty() ||
      outgoing_.value().conversation.turns.back().answer || outgoing_->conversation.held_in_place) {
    return false;
  }
  outgoing_->prepared.value().entry.follow_up = follow_up_for(findings, wording());
  body_ = outgoing_->body(true);
  record_.retried_findings = shapes::of(CheckResult{.findings = findings}).findings;
  // With the first request's key, a provider would only repeat its first reply.
  request_.headers.remove("idempotency-key");
  first_ = std::exchange(reply_, std::make_unique<Reply>());
  awaited_ = Need::send;
  return true;
}

// The retry failed, so the first reply stands, with a notice.
void Call::fall_back(std::string cause) {
  add_failure(std::move(cause));
  record_.retried_findings.clear();
  outgoing_.value().prepared.value().entry.follow_up.clear();
  request_.check = CheckMode::annotate;
  reply_ = std::move(first_);
  result_ = {};
  has_all_bytes_ = true;
  awaited_ = Need::bytes;
  schedule(&Call::conclude, reply_->plain().size());
}

void Call::deliver_whole(bool annotates) {
  Reply& reply = *reply_;
  const JsonValue body = reply.document.value().root();
  Splices splices(reply.plain());
  for (std::size_t choice = 0; choice < reply.read.choices.size(); ++choice) {
    const JsonValue end = request_.protocol->answer_end(body, choice);
    if (const std::string notice = settle(choice, annotates && end); !notice.empty()) {
      splices.append_text(end, notice);
    }
  }
  if (first_) {
    add_counts(first_->document.value().root()["usage"], body["usage"], splices);
  }
  if (!splices.empty()) {
    reply.bytes = splices.apply();
    reply.head.headers.remove("content-encoding");
  }
  reply.head.length = reply.bytes.size();
  pass_on();
}

// Records a choice that the client will get, and gives its notice.
std::string Call::settle(std::size_t choice, bool annotates) {
  if (!review_) {
    return {};
  }
  const Answer& answer = answers().choices[choice];
  const CheckResult& result = reply_->results[choice];
  const conversation::Conversation& asked = outgoing_.value().conversation;
  if (checks()) {
    std::ranges::copy(result.dates, std::back_inserter(result_.dates));
    std::ranges::copy(result.findings, std::back_inserter(result_.findings));
    record_.set_result(result_);
  }
  if (record_.question && choice == 0) {
    record_.answer = answer.text;
  }

  const auto& prefill = asked.turns.back().answer;
  const bool is_structured = asked.structured_output || looks_structured(answer.text) ||
                             (prefill && looks_structured(prefill->text + answer.text));
  std::string notice = annotates && !is_structured && !result.ok()
                           ? notice_for(result.findings, request_.context, wording())
                           : "";
  outgoing_->remember(batch_, answers(), choice, notice);
  return notice;
}

const Wording& Call::wording() const {
  return Language::of(request_.policy.locale, question()).wording();
}

}  // namespace nowline::call
