#include "call/call.hpp"

#include <algorithm>

#include "call/background.hpp"
#include "call/costs.hpp"
#include "conversation/said.hpp"
#include "settings/policies.hpp"
#include "text/text.hpp"

// The machine itself, and its steps as far as sending. refusal.cpp and reply.cpp have the rest.
namespace nowline::call {
namespace {

// A name from a client, made fit for a column of any database.
std::string as_label(std::string_view name) {
  constexpr std::size_t longest = 256;
  name = name.substr(0, longest);
  if (std::ranges::all_of(name, [](char byte) { return byte >= ' ' && byte <= '~'; })) {
    return std::string(name);
  }
  auto label = json::parse<std::string>(json_string(name));
  std::erase(label, '\0');
  return label;
}

}  // namespace

Call::Call(const Settings& settings, Request request)
    : settings_(settings), request_(std::move(request)) {
  begin_record();
  if (request_.purpose == Purpose::collect) {
    lookup_ = Background(settings_, request_, request_.reply).lookup();
    awaited_ = Need::entries;
  } else {
    receive();
  }
}

void Call::receive() {
  body_->text = std::move(request_.body);
  const std::size_t size = body_->text.size();
  schedule(&Call::unpack, http::is_plain(request_.headers["content-encoding"])
                              ? cost_of_comparing(size)
                              : cost_of_parsing(size, request_.headers));
}

Digest Call::owner() const {
  return Digest::of({settings_.tenant, settings_.profile,
                     settings_.scope_by_credential ? request_.credential : "",
                     request_.conversation, request_.protocol->name});
}

void Call::begin_record() {
  record_ = audit::Record::begin(request_.received_at, request_.context);
  record_.policy = describe(request_.policy, request_.terms);
  memo_ = {request_.cache != nullptr ? &request_.cache->memos : nullptr,
           Digest::of({settings_.tenant, settings_.profile, record_.policy.text})};
  record_.zone_from = request_.zone_from;
  record_.warnings = request_.warnings;
  record_.profile = settings_.profile;
  record_.end_user = audit::name_of_user(request_.end_user);
  record_.custom_id = as_label(request_.custom_id);
  record_.protocol = request_.protocol->name;
  record_.conversation = json::null_if_empty(as_label(request_.conversation));
}

// What the client has of a reply is in the ledger before the client has it.
Need Call::need() const {
  if (step_ != nullptr) {
    return Need::work;
  }
  if (!batch_.empty() || batch_.provisional) {
    return Need::save;
  }
  return delivery_.head || !delivery_.bytes.empty() || delivery_.is_last ? Need::deliver : awaited_;
}

void Call::schedule(Step step, std::size_t cost) {
  step_ = step;
  cost_ = cost;
}

void Call::work() {
  const Step step = std::exchange(step_, nullptr);
  try {
    (this->*step)();
  } catch (const std::exception& error) {
    const auto* own = dynamic_cast<const Error*>(&error);
    if (step == &Call::read_request && own != nullptr && own->code() == ErrorCode::limit_exceeded) {
      throw;
    }
    if (awaited_ != Need::bytes) {
      add_failure(error.what());
      record_.gave_time = false;
      if ((step == &Call::unpack || step == &Call::read_request) &&
          request_.purpose != Purpose::pass_through) {
        record_.outcome = audit::Outcome::unread;
      }
      forward_as_it_is();
    } else if (first_) {
      fall_back(fmt::format("The retry's reply could not be read: {}.", error.what()));
    } else if (inflater_ && relay_) {
      on_break(upstream_broke, fmt::format("The stream could not be read: {}.", error.what()));
    } else {
      add_failure(fmt::format("The reply went unchecked: {}.", error.what()));
      pass_on();
    }
  }
}

// A reply that nothing was kept for is no call of ours, and has no record.
void Call::reopen() {
  collected_ =
      Background(settings_, request_, request_.reply).reopen(std::exchange(found_, {}), request_);
  if (collected_) {
    begin_record();
    receive();
  } else {
    is_closed_ = true;
    forward_as_it_is();
  }
}

void Call::unpack() {
  if (const std::string_view encoding = request_.headers["content-encoding"];
      !http::is_plain(encoding)) {
    std::optional<std::string> plain;
    try {
      plain = http::decompressed(encoding, body_->text, settings_.max_body());
    } catch (const Error& error) {
      throw Error(ErrorCode::invalid_request,
                  fmt::format("The request went unread: {}.", error.what()));
    }
    if (!plain) {
      throw Error(
          ErrorCode::invalid_request,
          fmt::format("The request went unread: its encoding is {}. Send gzip, zstd or none.",
                      text::quoted(encoding)));
    }
    compressed_ = std::exchange(body_->text, *std::move(plain));
  }
  if (request_.cache != nullptr && request_.purpose != Purpose::pass_through) {
    match_ = request_.cache->requests.nearest(owner(), body_->text);
  }
  cost_of_pass_ = cost_of_parsing(body_->text.size() - match_.common) +
                  (match_.request ? match_.request->body->document.value().values() / 4 : 0);
  schedule(&Call::read_request, cost_of_pass_ + cost_of_comparing(body_->text.size()));
}

void Call::read_request() {
  const auto match = std::exchange(match_, {});
  if (match.request) {
    body_->document.emplace(body_->text, match.request->body->document.value(), match.common);
  } else {
    body_->document.emplace(body_->text);
  }
  const JsonValue body = body_->document.value().root();
  const std::string_view model = body["model"].is_string() ? body["model"].text() : request_.model;
  record_.model = as_label(model);
  conversation::Conversation asked;
  if (request_.purpose != Purpose::pass_through) {
    asked = request_.protocol->read_request(body, request_.job());
    asked.turns.shrink_to_fit();
    asked.model = model;
    asked.end_user = request_.end_user.empty() ? asked.end_user : request_.end_user;
    record_.end_user = audit::name_of_user(asked.end_user);
    asked.streamed = asked.streamed || request_.streams;
    // A turn that has its answer is not asked again.
    asked.is_repeated = asked.is_repeated || (request_.purpose == Purpose::compact &&
                                              !asked.turns.empty() && asked.turns.back().answer);
    look_for_zone(asked);
  }
  if (request_.purpose == Purpose::pass_through || asked.is_for_speech) {
    request_.purpose =
        request_.purpose == Purpose::answer ? Purpose::pass_through : request_.purpose;
    record_.outcome = audit::Outcome::passed_through;
    forward_as_it_is();
  } else {
    outgoing_.emplace(settings_, request_, *body_, std::move(asked), match, memo_, record_);
    if (request_.cache != nullptr) {
      request_.cache->requests.add({owner(), body_, outgoing_->digests()}, match);
    }
    look_up(request_.has_first_format);
  }
}

void Call::look_up(bool with_first_format) {
  if (auto lookup = outgoing_.value().lookup(with_first_format)) {
    lookup_ = *std::move(lookup);
    awaited_ = Need::entries;
  } else {
    on_entries({});
  }
}

void Call::look_for_zone(const conversation::Conversation& asked) {
  if (const auto zone =
          request_.knows_zone() ? std::nullopt : conversation::zone_in(asked, memo_)) {
    request_.context = {request_.context.as_of(), *zone};
    record_.zone_from = request_.zone_from = audit::ZoneSource::body;
    record_.time_zone = {zone->name()};
    record_.local_date = request_.context.today();
  }
}

void Call::on_entries(conversation::Found found) {
  if (!found.failure.empty()) {
    add_failure(found.failure);
  }
  found_ = std::move(found);
  schedule(outgoing_ ? &Call::recall : &Call::reopen,
           cost_of_pass_ + cost_of_entry * found_.entries.size());
}

void Call::recall() {
  if (found_.wants_first_format) {
    look_up(true);
    return;
  }
  outgoing_.value().recall(std::exchange(found_, {}));
  if (!request_.collection.empty() && outgoing_->question.is_new) {
    awaited_ = Need::passages;
  } else {
    on_passages({});
  }
}

discourse::Before Call::said_before() const {
  const Outgoing& outgoing = outgoing_.value();
  return conversation::said_before(outgoing.conversation, outgoing.recalled,
                                   outgoing.question.turn - outgoing.question.lead);
}

void Call::on_passages(conversation::Passages passages) {
  passages_ = std::move(passages);
  schedule(&Call::prepare, cost_of_pass_ + outgoing_.value().unread());
}

void Call::lack_passages(std::string cause) {
  add_failure(std::move(cause));
  lacks_passages_ = true;
}

void Call::prepare() {
  Outgoing& outgoing = outgoing_.value();
  outgoing.prepare(std::move(passages_));
  if (collected_) {
    outgoing.prepared.value().entry = *collected_;
    record_.note = collected_->note;
  } else {
    sending_ = outgoing.body(false);
  }
  Review& review = review_.emplace(outgoing, request_);
  record_.windows = review.evidence().windows;
  awaited_ = Need::send;

  replace_header("content-encoding", "");
  const std::string_view beta = outgoing.prepared.value().tolerance.beta;
  if (const std::string_view betas = request_.headers[request_.protocol->beta_header];
      betas.find(beta) == std::string_view::npos) {
    replace_header(request_.protocol->beta_header,
                   fmt::format("{}{}{}", betas, betas.empty() ? "" : ",", beta));
  }

  if (request_.purpose == Purpose::prepare_only) {
    review.read_history();
    Expectation expectation = review.expectation();
    record_.windows = std::move(expectation.windows);
    record_.mentioned = std::move(expectation.mentioned);
    record_.supplied = std::move(expectation.supplied);
    record_.pending_turn = outgoing.open_entry().key;
    close(0);
  } else if (request_.purpose == Purpose::answer && outgoing.conversation.streamed && !collected_) {
    // After Stop, the next request may come before this one is seen to have ended.
    batch_.provisional = outgoing.open_entry();
  }
}

void Call::forward_as_it_is() {
  // What failed may have been for want of memory.
  review_.reset();
  outgoing_.reset();
  if (body_.use_count() == 1) {
    body_->document.reset();
  }
  sending_ = {collected_ ? "" : as_it_came()};
  awaited_ = Need::send;
  if (request_.purpose == Purpose::prepare_only) {
    close(0);
  }
}

// An answer that nobody saw is not `ok`.
void Call::record_outcome(int status) {
  const std::string& error = answers().error;
  if (!error.empty()) {
    add_failure(fmt::format("The upstream reported an error: {}.", as_label(error)));
    status = is_streaming() ? upstream_broke : status;
  }
  const bool is_unseen = status == client_left || answers().is_queued;
  if (record_.outcome == audit::Outcome::unchecked &&
      (is_unseen || status >= 400 || !error.empty())) {
    record_.outcome = is_unseen ? audit::Outcome::unanswered : audit::Outcome::upstream_failed;
  }
  record_.status = status == 0 ? std::nullopt : std::optional(status);

  const auto add = [](std::optional<std::int64_t>& total, std::optional<std::int64_t> more) {
    total = more ? total.value_or(0) + *more : total;
  };
  for (const conversation::Usage& usage :
       {answers().usage, first_ ? first_->read.usage : conversation::Usage()}) {
    add(record_.input_tokens, usage.input_tokens);
    add(record_.cached_tokens, usage.cached_tokens);
    add(record_.output_tokens, usage.output_tokens);
  }
}

void Call::close(int status) {
  if (std::exchange(is_closed_, true) || request_.purpose == Purpose::count_tokens ||
      (collected_ && answers().is_queued)) {
    return;
  }
  if (review_) {
    const Outgoing& outgoing = outgoing_.value();
    const std::vector<conversation::Answer>& seen = shown_ ? shown_->choices : answers().choices;
    if (request_.purpose == Purpose::prepare_only) {
      batch_.entries.push_back(outgoing.open_entry());
    } else if (answers().is_queued) {
      outgoing.remember_queued(batch_, answers());
      keep_for_collection();
    } else if (is_streaming() || status == client_left) {
      // The client may keep the question, and any part of the answer.
      batch_.entries.push_back(
          outgoing.open_entry(seen.empty() ? conversation::Answer() : seen.front()));
    }
    if (outgoing.conversation.streamed) {
      batch_.withdrawn = outgoing.open_entry().key;
    }
    outgoing_->refresh(batch_);
  }

  record_outcome(status);
  batch_.records.push_back(record_.stored(request_.received_at));
}

Batch Call::take_batch() {
  batch_.received_at = request_.received_at;
  batch_.setup = review_ ? outgoing_.value().prepared.value().encoded_setup : "";
  return std::exchange(batch_, {});
}

Delivery Call::take_delivery() {
  if (unframer_) {
    delivery_.bytes = conversation::framed(request_.framing, delivery_.bytes);
  }
  if (delivery_.head) {
    std::ranges::copy(own_headers(), std::back_inserter(delivery_.head->headers));
  }
  return std::exchange(delivery_, {});
}

http::Headers Call::own_headers() const {
  const bool is_pending = checks() && !is_closed_ && request_.purpose == Purpose::answer;
  http::Headers headers = {
      {"x-nowline-id", record_.id},
      {"x-nowline-as-of", format_instant(record_.as_of)},
      {"x-nowline-check", std::string(is_pending ? "pending" : record_.check())}};
  if (!request_.warnings.empty()) {
    const bool is_of_zone = request_.warnings.front().starts_with("x-nowline-time-zone");
    headers.emplace_back("x-nowline-warning", is_of_zone ? "invalid_time_zone" : "check_is_fixed");
  } else if (record_.edit_refused && !record_.gave_time) {
    headers.emplace_back("x-nowline-warning", "sent_unedited");
  } else if (lacks_passages_) {
    headers.emplace_back("x-nowline-warning", "no_passages");
  }
  return headers;
}

}  // namespace nowline::call
