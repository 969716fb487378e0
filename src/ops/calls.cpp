#include "ops/calls.hpp"

#include "memory/recall.hpp"
#include "ops/call.hpp"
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
std::vector<conversation::Entry> answered_entries(Context& context, const std::string& text,
                                                  const std::string& pending_turn) {
  std::string key;
  for (std::size_t digit = 0; digit + 1 < pending_turn.size(); digit += 2) {
    key += static_cast<char>(std::stoi(pending_turn.substr(digit, 2), nullptr, 16));
  }
  std::vector<conversation::Entry> entries = context.service.store.newest(key, 64);
  std::erase_if(entries, [&](const conversation::Entry& entry) {
    return entry.as_of != context.time.as_of();
  });
  entries.resize(std::min<std::size_t>(entries.size(), 1));
  const conversation::Answer answer{.text = text};
  for (conversation::Entry& entry : entries) {
    entry.key = conversation::TurnKeys::Place::decode(key).key(&answer);
  }
  return entries;
}

}  // namespace

std::string_view Prepare::protocol_help() {
  static const std::string help = Protocol::choices();
  return help;
}

Prepare::Result Prepare::run(Context& context) const {
  const Protocol& own = protocol ? Protocol::named(*protocol) : Protocol::usual();
  Call call(context.service, {.protocol = &own,
                              .body = body.text,
                              .context = context.time,
                              .received_at = context.received_at,
                              .policy = context.policy,
                              .terms = context.terms,
                              .purpose = CallRequest::Purpose::prepare_only,
                              .conversation = conversation,
                              .collection = collection});
  try {
    const store::Batch batch = call.close(0);
    context.service.store.write({&batch, 1});
  } catch (const Error& error) {
    call.add_failure(error.what());
  }

  Result result{.id = call.record().id,
                .note = call.record().note,
                .failures = call.record().failures,
                .body = {call.body()}};
  if (!call.beta().empty()) {
    result.headers.emplace().emplace_back(own.beta_header, call.beta());
  }
  return result;
}

Check::Result Check::run(Context& context) const {
  audit::Record record = id ? record_named(*id, context) : audit::Record();
  if (id) {
    adopt(record, context);
  }
  const std::vector<DateRange> none;
  Expectation expectation = question
                                ? Expectation::of_question(*question, context.time, context.policy)
                                : Expectation{record.windows, record.mentioned.value_or(none),
                                              record.supplied.value_or(none)};
  if (range) {
    expectation.windows = {range_of(range->text, context)};
    expectation.strict = true;
  }

  CheckResult checked = check_answer(text, expectation, context.time, context.policy);
  if (const auto& name = conversation ? conversation : record.conversation) {
    if (auto repeated = memory::repeated_conclusion(text, context.service.variables.get(*name),
                                                    context.time, context.policy)) {
      checked.findings.push_back(*std::move(repeated));
    }
  }

  if (!record.pending_turn.empty()) {
    const bool was_flagged = !record.findings.empty();
    record.set_result(checked);
    audit::StoredRecord stored = record.stored(context.received_at);
    stored.counts = {.flagged = was_flagged ? 0 : stored.counts.flagged};
    const store::Batch batch{.entries = answered_entries(context, text, record.pending_turn),
                             .used_at = context.received_at,
                             .records = {stored}};
    context.service.store.write({&batch, 1});
  }
  return {shapes::of(checked), checked.ok(), expectation.windows};
}

}  // namespace nowline::ops
