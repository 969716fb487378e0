#include "call/outgoing.hpp"

#include <set>

#include "call/background.hpp"
#include "call/costs.hpp"
#include "language/skimmer.hpp"
#include "settings/policies.hpp"

namespace nowline::call {

using namespace conversation;

namespace {

Digest scope_of(const Settings& settings, const Request& request,
                const Conversation& conversation) {
  const Digest scope =
      Digest::of({settings.scope_by_credential ? request.credential : "", request.conversation,
                  request.conversation.empty() ? conversation.end_user : ""});
  if (!settings.tenant.empty()) {
    return Digest::of({scope.view(), "tenant", settings.tenant});
  }
  return settings.profile.empty() ? scope : Digest::of({scope.view(), settings.profile});
}

}  // namespace

Outgoing::Outgoing(const Settings& settings, const Request& request, const Body& body,
                   Conversation asked, const RecentRequests::Match& match, const Memo& own_memo,
                   audit::Record& record)
    : conversation(std::move(asked)),
      memo(own_memo),
      settings_(settings),
      request_(request),
      source_(body.text),
      body_(body.document.value().root()),
      record_(record),
      known_bytes_(match.common),
      keys_(conversation,
            TurnDigests::of(conversation, source_, scope_of(settings, request, conversation),
                            request.context.zone().name(),
                            match.request ? &match.request->digests : nullptr, match.common)) {
  record.streamed = conversation.streamed;
  if (conversation.turns.empty()) {
    throw Error(ErrorCode::invalid_request,
                body_ ? "The request has no user message to add a note to."
                      : "The request is not a JSON object.");
  }
}

std::optional<Lookup> Outgoing::lookup(bool with_first_format) {
  if (with_first_format) {
    keys_.add_first_format();
  }
  std::optional<Lookup> lookup = keys_.lookup();
  if (lookup) {
    lookup->received_at = request_.received_at;
    lookup->may_read_passages = request_.may_read_passages;
  }
  return lookup;
}

void Outgoing::recall(Found found) {
  recalled = conversation::recall(conversation, keys_, std::move(found),
                                  !request_.conversation.empty() || !conversation.end_user.empty());
  question = Question::of(conversation, recalled);
  times_.reserve(recalled.entries.size());
  for (const auto& entry : recalled.entries) {
    times_.push_back(entry ? std::optional(entry->as_of) : std::nullopt);
    if (entry && entry->id != 0 && request_.received_at - entry->used_at > use_precision) {
      used_.push_back(entry->id);
    }
  }
}

std::size_t Outgoing::unread() const {
  std::size_t size = question.text.size();
  for (const JsonValue string : conversation.system) {
    // One that the last request had too has most likely been read.
    const bool is_known = string.raw().end() <= source_.begin() + known_bytes_;
    size += is_known ? cost_of_parsing(string.text().size()) : string.text().size();
  }
  for (std::size_t index = 0; const Turn& turn : conversation.turns) {
    const bool is_unknown = !recalled.entries[index++] && turn.answer;
    size += is_unknown ? turn.content.raw().size() + turn.answer->text.size() : 0;
  }
  return size;
}

void Outgoing::prepare(Passages passages) {
  std::ranges::transform(passages.quoted.passages, std::back_inserter(record_.retrieved),
                         &Quoted::document);
  Prepared& made = prepared.emplace(conversation::prepare(
      *request_.protocol, source_, body_, conversation, recalled, question, request_.context,
      request_.policy,
      {settings_.placement, settings_.move_clock_time,
       settings_.model(conversation.model).knowledge_cutoff, std::move(passages), request_.notes,
       request_.knows_zone(), request_.job(), memo}));

  if (question.is_new) {
    made.entry.details.lead = keys_.lead(question.turn, question.lead);
  }

  made.entry.details.application = keys_.application();
  made.entry.details.end_user = record_.end_user;
  if (question.is_new && question.text.size() > Skimmer::usual_reach) {
    record_.warnings.emplace_back("Only the first and last 32 KB of the user's message were read.");
  }

  record_.note = made.note;
  if (!made.note.empty() || (recalled.latest && !conversation.held_as.empty())) {
    record_.gave_time = true;
    record_.asked_at = made.asked_at == record_.as_of ? std::nullopt : std::optional(made.asked_at);
  }
  record_.set_expressions(made.read.facts, request_.context.zone());
  record_.clock_in_prompt = made.clock_in_prompt;
  record_.stale_today_in_prompt = json::null_if_empty(made.stale_in_prompt);
  record_.stale_today_in_memory = json::null_if_empty(made.stale_in_memory);
  record_.earlier_turn = made.entry.parent;
  if (made.entry.parent == 0 && !made.entry.parent_key.empty()) {
    record_.earlier_entry = made.entry.parent_key;
  }
  const auto first =
      std::ranges::find_if(recalled.entries, [](const auto& one) { return one != nullptr; });
  if (!record_.conversation && first != recalled.entries.end()) {
    record_.thread = request_of(**first);
  }
  if (settings_.keep_text) {
    record_.question = question.text;
    record_.answer = "";
  }
}

void Outgoing::forget_edits() {
  Prepared& made = prepared.value();
  auto setup = json::parse<Setup>(made.encoded_setup);
  setup = {.guard = setup.guard,
           .language = setup.language,
           .guard_in_note = true,
           .follows_lead = setup.follows_lead};
  made.encoded_setup = json::text_of(setup);
  made.entry = {
      .setup = std::string(Digest::of({made.encoded_setup}).view()),
      .as_of = made.entry.as_of,
      .zone = made.entry.zone,
      .details = {.application = made.entry.details.application, .end_user = record_.end_user}};
  made.splices = Splices(source_);
  made.gist = {};
  recalled.latest.reset();

  record_.gave_time = false;
  record_.note.clear();
  record_.retrieved.clear();
}

void Outgoing::lighten(bool may_send_again) {
  keys_.keep_only_last();
  recalled.setup.reset();
  prepared.value().read = {};
  // Each keeps all that was found with it.
  const auto apart = [](const Entry& entry) { return std::make_shared<const Entry>(entry); };
  for (auto& entry : recalled.entries) {
    entry = entry && entry->details.quotation ? apart(*entry) : nullptr;
  }
  recalled.latest = recalled.latest ? apart({.key = recalled.latest->key,
                                             .note = recalled.latest->note,
                                             .as_of = recalled.latest->as_of})
                                    : nullptr;
  if (!may_send_again) {
    prepared.value().splices = Splices(source_);
    prepared->last_resort.reset();
  }
}

std::vector<std::string_view> Outgoing::body(bool is_retry) {
  if (!is_retry) {
    return prepared.value().splices.slices();
  }
  request_.protocol->add_follow_up(body_, conversation.turns.back(),
                                   prepared.value().entry.follow_up,
                                   retry_.emplace(prepared->splices));
  return retry_->slices();
}

Occasion Outgoing::occasion_of(std::size_t turn) const {
  const bool is_of_question = turn + question.lead >= question.turn;
  Occasion occasion{times_[turn] || !is_of_question ? times_[turn] : prepared.value().asked_at};
  const Entry* entry =
      turn + 1 == times_.size() ? &prepared.value().entry : recalled.entries[turn].get();
  if (entry != nullptr && entry->details.quotation) {
    // Its heading has a date of ours.
    occasion.passages = std::string_view(entry->note)
                            .substr(entry->note.find('\n', entry->details.quotation->begin + 1));
  }
  return occasion;
}

// The record's id makes the key unique, and greater for a later entry.
Entry Outgoing::entry_with(std::string key, bool with_gist) const {
  Entry entry = prepared.value().entry;
  key.resize(std::max(key.size(), key_end::zone));
  if (with_gist) {
    key += Digest::of({prepared->gist.view(), entry.follow_up}).first(own_gist_bytes);
    key += Digest::of({recalled.latest ? gist_of(*recalled.latest) : ""})
               .first(gist_bytes - own_gist_bytes);
  }
  entry.key = key + json::As<json::Bytes>::from(record_.id);
  return entry;
}

Answer Outgoing::after_prefill(const Answer& answer) const {
  Answer whole = conversation.turns.back().answer.value_or(Answer());
  whole.text += answer.text;
  std::ranges::copy(answer.calls, std::back_inserter(whole.calls));
  whole.signature = answer.signature ? answer.signature : whole.signature;
  return whole;
}

void Outgoing::remember(Batch& batch, const Reply& given, const Reply& original, std::size_t choice,
                        std::string_view notice) const {
  const std::string open = keys_.unanswered();
  std::vector<Answer> forms = {given.choices[choice]};
  if (conversation.turns.back().answer) {
    forms.push_back(after_prefill(forms.front()));
  }
  for (Answer& form : forms) {
    batch.entries.push_back(entry_with(answered_key(open, form)));
    if (!notice.empty()) {
      form.text += notice;
      batch.entries.push_back(entry_with(answered_key(open, form)));
    }
  }
  if (!given.resume_token.empty()) {
    batch.entries.push_back(entry_with(keys_.resumed(given.resume_token)));
    // The answer that the client keeps will be longer than this one.
    batch.entries.push_back(open_entry());
  }
  if (!conversation.may_be_held) {
    return;
  }

  Details& details = batch.entries.emplace_back(held_entry(given.id)).details;
  details.held_as = original.id == given.id ? "" : original.id;
  if (given.choices[choice].calls.empty() && choice < original.choices.size()) {
    for (const ToolCall& call : original.choices[choice].calls) {
      details.withheld.push_back(call.id);
      if (call.is_custom) {
        details.withheld_custom.push_back(call.id);
      }
    }
  }
  std::set<std::string> items = details.withheld.empty()
                                    ? std::set{given.last_item, given.last_said_item}
                                    : std::set{request_.protocol->item_of_notice(given.id)};
  items.erase("");
  for (const std::string& item : items) {
    batch.entries.push_back(entry_with(answered_key(open, {.reference = item})));
  }
}

void Outgoing::remember_queued(Batch& batch, const Reply& reply) const {
  batch.entries.push_back(open_entry());
  batch.entries.push_back(held_entry(reply.id));
}

void Outgoing::remember_background(Batch& batch, std::string_view reply) const {
  const Background background(settings_, request_, reply);
  batch.entries.emplace_back(entry_with(background.key(), false)).details.sealed =
      background.sealed(request_, source_, record_);
}

Entry Outgoing::held_entry(std::string_view reply) const {
  return entry_with(keys_.held(conversation.held_in_place ? conversation.held_as : reply), false);
}

Entry Outgoing::open_entry(const std::optional<Answer>& seen) const {
  return entry_with(seen ? keys_.open_after(after_prefill(*seen)) : keys_.unanswered());
}

void Outgoing::refresh(Batch& batch) const {
  batch.relinked = recalled.relinked;
  batch.used = used_;
}

}  // namespace nowline::call
