#include "call/call.hpp"

#include <algorithm>

#include "call/costs.hpp"
#include "settings/policies.hpp"
#include "text/text.hpp"

// The machine itself, and its steps as far as sending. reply.cpp has the rest.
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
    : settings_(settings),
      request_(std::move(request)),
      record_(audit::Record::begin(request_.received_at, request_.context)) {
  record_.policy = describe(request_.policy, request_.terms);
  record_.protocol = request_.protocol->name;
  record_.conversation = json::null_if_empty(as_label(request_.conversation));
  schedule(&Call::read_request, cost_of_parsing(request_.body.size(), request_.headers));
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

void Call::read_request() {
  if (const std::string_view encoding = request_.headers["content-encoding"];
      http::Inflater::reads(encoding)) {
    try {
      std::string plain = http::Inflater().inflate(request_.body, settings_.max_body());
      compressed_ = std::exchange(request_.body, std::move(plain));
    } catch (const Error& error) {
      throw Error(ErrorCode::invalid_request,
                  fmt::format("The request went unread: {}.", error.what()));
    }
  } else if (!http::is_plain(encoding)) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("The request went unread: its encoding is {}. Send gzip, or none.",
                            text::quoted(encoding)));
  }

  const JsonValue body = document_.emplace(request_.body).root();
  record_.model = as_label(body["model"].text());
  if (request_.purpose == Purpose::pass_through) {
    record_.verdict = audit::Verdict::passed_through;
    forward_as_it_is();
  } else if (auto lookup = outgoing_.emplace(settings_, request_, body, record_).lookup()) {
    lookup_ = *std::move(lookup);
    awaited_ = Need::entries;
  } else {
    on_entries({});
  }
}

void Call::on_entries(conversation::Found found) {
  if (!found.failure.empty()) {
    add_failure(found.failure);
  }
  found_ = std::move(found);
  schedule(&Call::recall,
           cost_of_parsing(request_.body.size()) + cost_of_entry * found_.entries.size());
}

void Call::recall() {
  outgoing_.value().recall(std::exchange(found_, {}));
  if (!request_.collection.empty() && outgoing_->question.is_new) {
    awaited_ = Need::passages;
  } else {
    on_passages({});
  }
}

void Call::on_passages(conversation::Passages passages) {
  passages_ = std::move(passages);
  schedule(&Call::prepare, cost_of_parsing(request_.body.size()) + outgoing_.value().unread());
}

void Call::prepare() {
  Outgoing& outgoing = outgoing_.value();
  outgoing.prepare(std::move(passages_));
  body_ = outgoing.body(false);
  Review& review = review_.emplace(outgoing, request_);
  record_.windows = review.evidence().windows;
  awaited_ = Need::send;

  http::Headers& headers = request_.headers;
  headers.remove("content-encoding");
  const std::string_view beta = outgoing.prepared.value().beta;
  if (const std::string_view betas = headers[request_.protocol->beta_header];
      betas.find(beta) == std::string_view::npos) {
    headers.set(request_.protocol->beta_header,
                fmt::format("{}{}{}", betas, betas.empty() ? "" : ",", beta));
  }

  if (request_.purpose == Purpose::prepare_only) {
    review.read_history();
    Expectation expectation = review.evidence().expectation();
    record_.mentioned = std::move(expectation.mentioned);
    record_.supplied = std::move(expectation.supplied);
    record_.pending_turn = outgoing.open_entry().key;
    close(0);
  } else if (request_.purpose == Purpose::answer && outgoing.conversation.streamed) {
    // After Stop, the next request may come before this one is seen to have ended.
    batch_.provisional = outgoing.open_entry();
  }
}

void Call::forward_as_it_is() {
  // What failed may have been for want of memory.
  review_.reset();
  outgoing_.reset();
  document_.reset();
  body_ = compressed_.empty() ? request_.body : compressed_;
  awaited_ = Need::send;
  if (request_.purpose == Purpose::prepare_only) {
    close(0);
  }
}

void Call::close(int status) {
  if (std::exchange(is_closed_, true) || request_.purpose == Purpose::count_tokens) {
    return;
  }
  if (review_) {
    const Outgoing& outgoing = outgoing_.value();
    const std::vector<conversation::Answer>& seen = shown_ ? shown_->choices : answers().choices;
    if (request_.purpose == Purpose::prepare_only) {
      batch_.entries.push_back(outgoing.open_entry());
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

  const auto add = [](std::optional<std::int64_t>& total, std::optional<std::int64_t> more) {
    total = more ? total.value_or(0) + *more : total;
  };
  for (const conversation::Usage& usage :
       {answers().usage, first_ ? first_->read.usage : conversation::Usage()}) {
    add(record_.input_tokens, usage.input_tokens);
    add(record_.cached_tokens, usage.cached_tokens);
    add(record_.output_tokens, usage.output_tokens);
  }
  record_.status = status == 0 ? std::nullopt : std::optional(status);
  batch_.records.push_back(record_.stored(request_.received_at));
}

store::Batch Call::take_batch() {
  batch_.received_at = request_.received_at;
  batch_.setup = review_ ? outgoing_.value().prepared.value().encoded_setup : "";
  return std::exchange(batch_, {});
}

Delivery Call::take_delivery() {
  if (delivery_.head) {
    std::ranges::copy(own_headers(), std::back_inserter(delivery_.head->headers));
  }
  return std::exchange(delivery_, {});
}

http::Headers Call::own_headers() const {
  const bool is_pending = checks() && !is_closed_ && request_.purpose == Purpose::answer;
  return {{"x-nowline-id", record_.id},
          {"x-nowline-as-of", format_instant(record_.as_of)},
          {"x-nowline-check", std::string(is_pending ? "pending" : name_of(record_.check))}};
}

}  // namespace nowline::call
