#include "ops/calls.hpp"

#include "check/any_zone.hpp"
#include "conversation/first_format.hpp"
#include "memory/recall.hpp"
#include "ops/given_reply.hpp"
#include "ops/local_driver.hpp"
#include "ops/records.hpp"

namespace nowline::ops {
namespace {

using conversation::Protocol;

DateRange range_of(const std::string& given, const Context& context) {
  if (!given.starts_with('{')) {
    return reading_of("range", given, context).range;
  }
  const auto range = json::parse<DateRange>(given);
  if ((!range.start && !range.end) || (range.start && range.end && *range.end < *range.start)) {
    throw Error(
        ErrorCode::invalid_request,
        R"(The range needs a start that is not after its end, as in {"start": "2026-03-23", "end": "2026-03-29"}.)");
  }
  return range;
}

// The entry that prepare stored, now that the answer which tells its turn from others is known.
std::vector<conversation::Entry> answered_entries(const Context& context, store::Deadline& deadline,
                                                  const std::string& key,
                                                  const conversation::Answer& answer) {
  using namespace conversation;
  Found found = context.service.store.find({.others = {{key, key.size()}}}, deadline);
  for (Entry& entry : found.entries) {
    if (entry.key == key && entry.as_of == context.time.as_of()) {
      entry.id = 0;
      entry.key = key.size() == first_format::key_bytes ? first_format::answered_key(key, answer)
                                                        : answered_key(key, answer);
      return {entry};
    }
  }
  return {};
}

}  // namespace

std::string_view Prepare::protocol_help() {
  static const std::string help = Protocol::choices();
  return help;
}

Prepare::Result Prepare::run(Context& context) const {
  const Protocol& own = protocol ? Protocol::named(*protocol) : Protocol::usual();
  const std::string& source = collection.empty() ? context.service.settings.collection : collection;
  if (!source.empty()) {
    context.caller.require(Scope::read);
  }
  call::Call call(context.service.settings, {.protocol = &own,
                                             .body = body.text,
                                             .context = context.time,
                                             .received_at = context.received_at,
                                             .policy = context.policy,
                                             .terms = context.terms,
                                             .purpose = call::Purpose::prepare_only,
                                             .tools = &context.service.settings.tools,
                                             .notes = context.service.settings.notes,
                                             .conversation = conversation,
                                             .end_user = context.caller.end_user,
                                             .collection = source,
                                             .may_read_passages = context.caller.may(Scope::read),
                                             .zone_from = context.zone_from,
                                             .cache = context.service.storage->cache.get()});
  store::Deadline deadline(context.service.settings.store_deadline_ms);
  if (std::string failure = drive(call, context.service, deadline); !failure.empty()) {
    call.add_failure(std::move(failure));
  }

  Result result{.id = call.record().id,
                .note = call.record().note,
                .failures = call.record().failures,
                .body = {joined(call.request_body())}};
  if (!call.request_headers().empty()) {
    result.headers = {call.request_headers()};
  }
  return result;
}

Check::Result Check::run(Context& context) const {
  audit::Record record = id ? record_named(*id, context) : audit::Record();
  if (id) {
    adopt(record, context);
  }
  GivenReply given(*this, context.time.as_of(), context.service.settings.tools.rules);
  const std::string& answer = given.answer.text;
  const std::vector<DateRange> none;
  discourse::Parses parses;
  const auto evidence_in = [&](const Zone& zone) {
    Context there = context;
    there.time = {context.time.as_of(), zone};
    check::Evidence evidence =
        given.messages.empty()
            ? check::Evidence(Expectation{record.windows, record.mentioned.value_or(none),
                                          record.supplied.value_or(none)},
                              there.time, context.policy)
            : check::Evidence(given.messages, there.time, context.policy,
                              {.parses = context.knows_zone() ? nullptr : &parses});
    if (range) {
      evidence.require(range_of(range->text, there));
    }
    return evidence;
  };

  const check::Evidence evidence = evidence_in(context.zone());
  CheckResult checked = check::check_reply(answer, given.calls, evidence);
  if (!context.knows_zone()) {
    checked = check::in_every_zone(std::move(checked), [&](const Zone& zone) {
      return check::check_reply(answer, given.calls, evidence_in(zone));
    });
  }
  if (const auto& name = conversation ? conversation : record.conversation;
      name && context.caller.may(Scope::read)) {
    if (auto repeated = memory::repeated_conclusion(answer, context.service.variables.get(*name),
                                                    context.time, context.policy)) {
      checked.findings.push_back(*std::move(repeated));
    }
  }

  if (record.pending_turn) {
    const bool was_flagged = !record.findings.empty();
    record.set_result(checked);
    audit::StoredRecord stored = record.stored(context.received_at);
    stored.counts = {.flagged = was_flagged ? 0 : stored.counts.flagged};
    // If the store is slow, the outbox has it, and the findings are what the caller is waiting for.
    store::Deadline deadline(context.service.settings.store_deadline_ms);
    context.service.store.save(
        {.entries = answered_entries(context, deadline, *record.pending_turn, given.answer),
         .received_at = context.received_at,
         .records = {stored}},
        deadline);
  }
  return {shapes::of(checked), checked.ok(), evidence.windows};
}

}  // namespace nowline::ops
