#include <algorithm>

#include "call/call.hpp"
#include "call/costs.hpp"
#include "text/text.hpp"

// A call's steps from the reply's head to its findings. conclusion.cpp has the rest.
namespace nowline::call {
namespace {

using conversation::Answer;
using Holds = conversation::StreamRelay::Holds;

// Room for an event that carries a generated image.
constexpr std::size_t largest_event = std::size_t{32} << 20U;

bool says_something(const Answer& answer) {
  // A reply that ran out of tokens may end in the middle of a call.
  const std::string_view last =
      answer.calls.empty() ? "" : text::trim(answer.calls.back().arguments);
  const bool is_cut = last.starts_with('{') && !JsonDocument(last).root();
  return !is_cut && (!text::trim(answer.spoken()).empty() || !answer.calls.empty());
}

}  // namespace

void Call::keep_for_collection() {
  if (review_ && request_.strictest_mode() == CheckMode::block &&
      outgoing_.value().conversation.is_background && !collected_ && !first_ &&
      !answers().id.empty() && !std::exchange(is_kept_, true)) {
    outgoing_->remember_background(batch_, answers().id);
  }
}

void Call::on_head(Head head) {
  if (send_again(head.status)) {
    return;
  }
  std::exchange(sending_, {});
  if (record_.edit_refused && !first_ && head.status < 400) {
    accept_unedited();
  }

  const std::string_view encoding = head.headers["content-encoding"];
  const bool is_framed = request_.framing != conversation::Framing::events;
  const bool is_compressed = http::Inflater::reads(encoding) && !(is_framed && asks_for_stream());
  const bool is_readable = head.status == 200 && request_.purpose == Purpose::answer &&
                           (is_compressed || http::is_plain(encoding));
  const std::string_view type = head.headers["content-type"];
  const bool is_stream = type.empty() || is_framed
                             ? asks_for_stream()
                             : text::lower(type).starts_with("text/event-stream");
  reply_->head = std::move(head);
  awaited_ = Need::bytes;

  if (first_ && (!is_readable || is_stream != shown_.has_value())) {
    fall_back(fmt::format("The retry was answered with {}.", reply_->head.status));
  } else if (!is_readable) {
    pass_on();
  } else if (is_stream) {
    Holds holds = checks() && request_.strictest_mode() >= CheckMode::annotate ? Holds::endings
                                                                               : Holds::nothing;
    if (checks() &&
        (request_.strictest_mode() == CheckMode::block ||
         (request_.strictest_mode() == CheckMode::retry && request_.may_retry_stream))) {
      holds =
          outgoing_.value().conversation.tools.empty() ? Holds::calls : Holds::calls_and_reasoning;
    }
    relay_.emplace(*request_.protocol, first_ ? Holds::everything : holds);
    inflater_ = is_compressed ? std::make_unique<http::Inflater>() : nullptr;
    unframer_ = is_framed ? std::make_unique<conversation::Unframer>(request_.framing) : nullptr;
    if (!first_) {
      Head& own = delivery_.head.emplace(reply_->head);
      own.headers.remove("content-encoding");
      own.length.reset();
      if (outgoing_) {
        outgoing_->lighten(request_.strictest_mode() >= CheckMode::retry);
      }
    }
  }
}

void Call::on_bytes(std::string_view bytes, bool is_last) {
  has_all_bytes_ = is_last;
  std::string& unread = reply_->bytes;
  unread += unframer_ ? std::string_view(unframer_->add(bytes, is_last)) : bytes;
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
  if (!std::exchange(is_passing_, true) && !is_streaming()) {
    delivery_.head = reply_->head;
  }
  for (const std::string& event : std::exchange(reply_->held, {})) {
    delivery_.bytes += event;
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
  const auto finished = relay.advance(delivery_.bytes);
  keep_for_collection();
  if (finished) {
    check_from(*finished, *finished + 1);
    return;
  }

  if (relay.is_holding()) {
    hold();
    return;
  }

  // A client may stop reading at the last event.
  if (relay.has_ended()) {
    close(reply_->head.status);
  }
  const std::vector<Answer>& choices = relay.reply().choices;
  if (has_all_bytes_ && !is_closed_ && relay.failure().empty() &&
      !std::ranges::all_of(choices, &Answer::finished)) {
    add_failure("The stream ended before the answer did.");
    close(upstream_broke);
  }
  if (has_all_bytes_ || relay.unread() > largest_event) {
    pass_on();
  }
}

// Calls are checked together, once the reply is whole.
void Call::hold() {
  conversation::StreamRelay& relay = relay_.value();
  const std::vector<Answer>& choices = relay.reply().choices;
  const bool is_over = relay.has_ended() || has_all_bytes_;
  const bool is_whole = is_over && relay.failure().empty() && !choices.empty() &&
                        std::ranges::all_of(choices, &Answer::finished);
  if (!is_over && relay.held_size() + relay.unread() <= settings_.max_body()) {
    return;
  }
  if (first_ && (!is_whole || std::ranges::none_of(choices, says_something))) {
    fall_back("The retry's reply held no answer.");
  } else if (is_whole) {
    shown_ = first_ ? shown_ : relay.shown();
    reply_->held = relay.take_held();
    reply_->read = relay.reply();
    relay_.reset();
    check_from(0, reply_->read.choices.size());
  } else if (is_over && request_.strictest_mode() == CheckMode::block && relay.failure().empty()) {
    on_break(upstream_broke, "The stream ended before its calls did.");
  } else if (is_over && request_.strictest_mode() == CheckMode::block) {
    relay.take_held();
    delivery_.bytes += relay.failure();
    close(upstream_broke);
    pass_on();
  } else if (!relay.failure().empty()) {
    pass_on();
  } else {
    add_failure(is_over ? "The stream ended before the answer did."
                        : "The calls were too large to check.");
    close(is_over ? upstream_broke : reply_->head.status);
    pass_on();
  }
}

void Call::read_whole() {
  Reply& reply = *reply_;
  if (!http::is_plain(reply.head.headers["content-encoding"])) {
    reply.inflated = http::Inflater().inflate(reply.bytes, settings_.max_body());
  }
  const JsonValue body = reply.document.emplace(reply.plain()).value();
  reply.read = request_.protocol->read_reply(body);
  if (first_ &&
      (!reply.read.error.empty() || std::ranges::none_of(reply.read.choices, says_something))) {
    fall_back("The retry's reply held no answer.");
  } else if (!reply.read.error.empty() &&
             std::ranges::none_of(reply.read.choices, says_something)) {
    pass_on();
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
  // With no zone, it may be done again for each one.
  const std::size_t times = request_.knows_zone() ? 1 : 8;
  schedule(&Call::check,
           review_.value().has_read_history() ? times * (cost + body_->text.size()) : cost);
}

void Call::check() {
  std::optional<CheckResult> result = review_.value().check(answers().choices[next_choice_]);
  if (!result) {
    schedule(&Call::read_history, body_->text.size());
  } else {
    reply_->results[next_choice_] = *std::move(result);
    const std::size_t cost = cost_;
    check_from(next_choice_ + 1, end_choice_);
    cost_ = std::max(cost_, cost);
  }
}

void Call::read_history() {
  review_.value().read_history();
  check_from(next_choice_, end_choice_);
}

}  // namespace nowline::call
