#include "ops/call.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "ops/passages.hpp"
#include "settings/policies.hpp"
#include "text/text.hpp"

namespace nowline::ops {
namespace {

using namespace conversation;
using Purpose = CallRequest::Purpose;

// A name from a client, made fit for a column of any database.
std::string as_label(std::string_view name) {
  constexpr std::size_t longest = 256;
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~'; };
  name = name.substr(0, longest);
  if (std::ranges::all_of(name, is_plain)) {
    return std::string(name);
  }
  auto label = parse_json(json_string(name)).get<std::string>();
  std::erase(label, '\0');
  return label;
}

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

}  // namespace

template <class Step>
void Call::attempt(const Step& step) {
  try {
    step();
  } catch (const std::exception& error) {
    add_failure(error.what());
  }
}

Call::Call(Service& service, CallRequest request)
    : service_(service),
      request_(std::move(request)),
      document_(request_.body),
      record_(audit::Record::begin(request_.received_at, request_.context)),
      review_(conversation_, recalled_, request_.policy, request_.context, record_),
      batch_{.used_at = request_.received_at} {
  record_.policy = describe(request_.policy, request_.terms);
  record_.protocol = request_.protocol->name;
  record_.model = as_label(document_.root()["model"].text());
  record_.conversation = json::null_if_empty(as_label(request_.conversation));
  if (request_.purpose == Purpose::pass_through) {
    record_.verdict = audit::Verdict::passed_through;
  } else {
    attempt([this] { prepare(); });
  }
}

void Call::prepare() {
  const Settings& settings = service_.settings;
  conversation_ = request_.protocol->read_request(document_.root());
  record_.streamed = conversation_.streamed;
  if (conversation_.turns.empty()) {
    throw Error(ErrorCode::invalid_request,
                document_.root() ? "The request has no user message to add a note to."
                                 : "The request is not a JSON object.");
  }

  const std::string& zone = request_.context.zone().name();
  const Digest scope =
      Digest::of({settings.scope_by_credential ? request_.credential : "", request_.conversation,
                  request_.conversation.empty() ? conversation_.end_user : ""});
  request_.credential.clear();
  keys_.emplace(conversation_, scope, zone);
  recalled_.entries.resize(conversation_.turns.size());
  attempt([&] {
    recalled_ = recall(service_.store, conversation_, *keys_, zone,
                       request_.purpose == Purpose::prepare_only);
  });
  for (const auto& entry : recalled_.entries) {
    if (entry && request_.received_at - entry->used_at > use_precision) {
      batch_.used.push_back(entry->id);
    }
  }

  PrepareOptions options{settings.placement, settings.move_clock_time};
  options.knowledge_cutoff = settings.model(conversation_.model).knowledge_cutoff;
  if (!request_.collection.empty()) {
    options.retrieve = [&](std::string_view question) {
      Passages passages;
      attempt([&] {
        passages = passages_for(service_, request_.collection, question, options.knowledge_cutoff,
                                request_.context, request_.policy);
      });
      record_.retrieved = passages.ids;
      return passages.lines;
    };
  }
  Prepared& prepared = prepared_.emplace(
      conversation::prepare(*request_.protocol, request_.body, document_.root(), conversation_,
                            recalled_, request_.context, request_.policy, options));
  record_.note = prepared.note;
  if (!prepared.note.empty() || (recalled_.latest && !conversation_.held_as.empty())) {
    record_.verdict =
        prepared.stale_in_prompt.empty() ? audit::Verdict::ok : audit::Verdict::stale_prompt;
    record_.asked_at =
        prepared.asked_at == record_.as_of ? std::nullopt : std::optional(prepared.asked_at);
  }
  review_.expectation = Expectation::of_question(prepared.question, prepared.mentions);
  record_.windows = review_.expectation.windows;
  record_.set_expressions(prepared.mentions, request_.context.zone());
  record_.clock_in_prompt = prepared.clock_in_prompt;
  record_.stale_today_in_prompt = json::null_if_empty(prepared.stale_in_prompt);
  record_.stale_today_in_memory = json::null_if_empty(prepared.stale_in_memory);
  record_.earlier_turn = prepared.entry.parent;
  if (settings.keep_text) {
    record_.question = prepared.question;
    record_.answer = "";
  }

  if (request_.purpose == Purpose::prepare_only) {
    review_.read_history();
    record_.mentioned = review_.expectation.mentioned;
    record_.supplied = review_.expectation.supplied;
    Entry& entry = batch_.entries.emplace_back(prepared.entry);
    entry.key = keys_->place(conversation_.turns.size() - 1).key(nullptr);
    record_.pending_turn = fmt::format(
        "{:02x}", fmt::join(std::vector<unsigned char>(entry.key.begin(), entry.key.end()), ""));
  }
}

std::string Call::body() const {
  if (!prepared_) {
    return request_.body;
  }
  if (!first_usage_) {
    return prepared_->splices.apply();
  }
  Splices retry = prepared_->splices;
  request_.protocol->add_follow_up(conversation_.turns.back(), prepared_->entry.follow_up, retry);
  return retry.apply();
}

const Wording& Call::wording() const {
  return Language::of(request_.policy.locale, prepared_ ? prepared_->question : "").wording();
}

// A client may replay an answer with or without its own prefill, and with or without our notice.
void Call::remember(const Reply& reply, const Answer& answer, std::string_view notice) {
  if (!prepared_ || !keys_) {
    return;
  }
  const auto add = [this](std::string key) {
    batch_.entries.emplace_back(prepared_->entry).key = std::move(key);
  };
  const TurnKeys::Place& place = keys_->place(conversation_.turns.size() - 1);
  std::vector<Answer> forms = {answer};
  if (const std::optional<Answer>& prefill = conversation_.turns.back().answer) {
    forms.push_back(*prefill);
    forms.back().text += answer.text;
    std::ranges::copy(answer.calls, std::back_inserter(forms.back().calls));
  }
  for (Answer& form : forms) {
    add(place.key(&form));
    if (!notice.empty()) {
      form.text += notice;
      add(place.key(&form));
    }
  }

  if (conversation_.may_be_held) {
    add(keys_->held_key(conversation_.held_in_place ? conversation_.held_as : reply.id));
  }
}

std::string Call::on_finished(const Reply& reply, std::size_t choice, bool may_annotate) {
  const Answer& answer = reply.choices[choice];
  std::string notice;
  attempt([&] {
    if (!checks()) {
      return;
    }
    const CheckResult result = review_.check(answer);
    append(result_, result);
    record_.set_result(result_);
    const bool prefilled_json =
        conversation_.turns.back().answer &&
        looks_structured(conversation_.turns.back().answer->text + answer.text);
    if (may_annotate && !conversation_.structured_output && !looks_structured(answer.text) &&
        !prefilled_json) {
      notice = notice_for(result.findings, request_.context, wording());
    }
  });
  if (record_.question && choice == 0) {
    record_.answer = answer.text;
  }
  remember(reply, answer, notice);
  return notice;
}

void Call::add_usage(const Usage& usage) {
  const auto add = [](std::optional<std::int64_t>& total, std::optional<std::int64_t> more) {
    total = more ? total.value_or(0) + *more : total;
  };
  add(record_.input_tokens, usage.input_tokens);
  add(record_.cached_tokens, usage.cached_tokens);
  add(record_.output_tokens, usage.output_tokens);
}

// The follow-up has to come last, and a conversation held in place has already taken the first
// reply.
bool Call::can_retry() const {
  return request_.check == CheckMode::retry && prepared_ && !conversation_.turns.back().answer &&
         !conversation_.held_in_place;
}

std::optional<std::string> Call::read_reply(std::string_view body) {
  std::optional<std::string> edited;
  attempt([&] {
    const JsonDocument document(body);
    const Reply reply = request_.protocol->read_reply(document.root());
    const bool annotates = request_.check == CheckMode::annotate ||
                           (request_.check == CheckMode::retry && !can_retry());
    Splices splices(body);
    for (std::size_t choice = 0; choice < reply.choices.size(); ++choice) {
      const std::string notice = on_finished(reply, choice, annotates);
      if (const JsonValue end = notice.empty()
                                    ? JsonValue()
                                    : request_.protocol->answer_end(document.root(), choice)) {
        splices.append_text(end, notice);
      }
    }

    add_usage(reply.usage);
    usage_ = document.root()["usage"].raw();
    if (first_usage_) {
      add_counts(JsonDocument(*first_usage_).root(), document.root()["usage"], splices);
    }
    edited = splices.empty() ? std::nullopt : std::optional(splices.apply());
  });
  return edited;
}

bool Call::begin_retry() {
  if (!can_retry() || first_usage_ || result_.ok() || !prepared_) {
    return false;
  }
  first_usage_ = usage_;
  record_.retried_findings = record_.findings;
  prepared_->entry.follow_up = follow_up_for(std::exchange(result_, {}).findings, wording());
  batch_.entries.clear();
  return true;
}

std::optional<std::string> Call::abandon_retry(std::string_view first_body) {
  first_usage_.reset();
  record_.retried_findings.clear();
  record_.input_tokens = record_.cached_tokens = record_.output_tokens = std::nullopt;
  request_.check = CheckMode::annotate;
  if (prepared_) {
    prepared_->entry.follow_up.clear();
  }
  return read_reply(first_body);
}

std::string Call::relay(std::string_view chunk) {
  if (!relay_) {
    // A stream cannot be taken back, so on one a retry becomes a notice.
    const bool annotates = checks() && request_.check >= CheckMode::annotate;
    relay_.emplace(*request_.protocol, annotates,
                   [this, annotates](const Reply& reply, std::size_t choice) {
                     return on_finished(reply, choice, annotates);
                   });
  }
  return relay_->relay(chunk);
}

std::string Call::finish_stream() {
  return relay_ ? relay_->finish() : "";
}

store::Batch Call::take_entries() {
  return batch_.entries.empty() ? store::Batch()
                                : std::exchange(batch_, {.used_at = request_.received_at});
}

store::Batch Call::close(int status) {
  if (request_.purpose == Purpose::count_tokens) {
    return {};
  }
  record_.status = status == 0 ? std::nullopt : std::optional(status);
  if (relay_) {
    add_usage(relay_->reply().usage);
  }
  batch_.records.push_back(record_.stored(request_.received_at));
  return std::exchange(batch_, {});
}

}  // namespace nowline::ops
