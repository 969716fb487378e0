#include "check/needs.hpp"

#include <iterator>

#include "check/stated.hpp"
#include "timeline/slots.hpp"

namespace nowline::check {
namespace {

using discourse::Fact;
using discourse::Intent;
using timeline::Record;

// "My first meeting with Ana": of those on its day that the words fit as well, the earliest.
const Record* first_like(const Record& named, const timeline::Source& source,
                         const Binding& binding, const Zone& zone) {
  const std::size_t fit = timeline::shared(named.words(), binding.words);
  const Record* first = &named;
  for (const Record& other : source.records) {
    const auto [own, earliest] = std::pair(other.stretch(zone), first->stretch(zone));
    if (own && earliest && own->from < earliest->from &&
        other.start()->days == named.start()->days && fit > 0 && other.state == named.state &&
        timeline::shared(other.words(), binding.words) >= fit) {
      first = &other;
    }
  }
  return first;
}

// Those that the call names. Else those that the request's words fit best, or the few that were
// fetched for it.
std::vector<const Record*> records_meant(const Evidence& evidence, const Binding& binding,
                                         const Arguments* call, bool moves) {
  std::vector<const Record*> named;
  std::vector<const Record*> fitting;
  std::vector<const Record*> fetched;
  for (const timeline::Source& source : evidence.timeline().records.sources) {
    for (const Record& record : source.records) {
      if (call != nullptr && record.is_named_in(*call)) {
        named.push_back(binding.intents.has(Intent::first)
                            ? first_like(record, source, binding, evidence.context.zone())
                            : &record);
      } else if (source.call.writes() || record.state == Record::State::vacant ||
                 record.tells_now(evidence.context)) {
        continue;
      }
      if (timeline::shared(record.words(), binding.words) > 0) {
        fitting.push_back(&record);
      }
      if (source.is_of_turn) {
        fetched.push_back(&record);
      }
    }
  }
  const bool names_one = call != nullptr && std::ranges::any_of(call->leaves, [](const auto& leaf) {
                           return leaf.key.head.has(Name::id);
                         });
  if (moves && names_one) {
    return named;
  }
  // A record in other words than the user's may be the one meant.
  constexpr std::size_t few = 3;
  if (!fitting.empty() || fetched.size() <= few) {
    std::ranges::copy_if(fetched, std::back_inserter(fitting), [&](const Record* one) {
      return (call != nullptr || fitting.empty()) && std::ranges::count(fitting, one) == 0;
    });
  }
  return fitting;
}

// "Before it" is before it begins, and "after it" may be after either end, unless the words say.
bool may_count_from(const Record& record, const Value& value, const discourse::Distance& distance,
                    Value::End end) {
  const auto is_end = [](const Value& one) {
    return one.end == Value::End::end || one.key.all.has(Name::closes);
  };
  const auto is_start = [](const Value& one) {
    return one.end == Value::End::start || one.key.all.has(Name::opens);
  };
  if (std::ranges::none_of(record.values, is_end) ||
      std::ranges::none_of(record.values, is_start)) {
    return true;
  }
  if (distance.moves) {
    return is_end(value) == (end == Value::End::end);
  }
  // A certificate's "not_after" is its end.
  if (distance.from == Value::End::end && distance.direction < 0) {
    return true;
  }
  if (distance.from != Value::End::neither) {
    return is_end(value) == (distance.from == Value::End::end);
  }
  return !is_end(value) || distance.direction > 0;
}

void add_gaps(const Evidence& evidence, const Binding& binding, std::vector<discourse::Sum>& sums) {
  const Timeline& known = evidence.timeline();
  const Arguments any;
  const Zone& zone = evidence.context.zone();
  const timeline::Slots slots(known.records, known.hours, any, zone, true);
  for (const Fact* fact : binding.facts) {
    const std::vector<DateRange> days = ranges_of(*fact);
    if (days.size() != 1 || !days.front().is_one_day() || fact->form == discourse::Form::clock ||
        fact->role == discourse::Role::replaced ||
        !known.hours.open_on(days.front().start.value(), zone)) {
      continue;
    }
    discourse::Gaps gaps{days.front().start.value()};
    for (const timeline::Stretch& gap : slots.gaps(gaps.day)) {
      if (gap.until > evidence.context.as_of()) {
        gaps.stretches.emplace_back(std::max(gap.from, evidence.context.as_of()), gap.until);
      }
    }
    if (!gaps.stretches.empty()) {
      sums.emplace_back(std::move(gaps));
      return;
    }
  }
}

}  // namespace

const Fact* distance_asked(const Binding& binding) {
  const auto counts = [](const Fact* fact) { return fact->distance.has_value(); };
  const auto found = std::ranges::find_if(binding.facts, counts);
  // A later turn's time may take its place.
  return std::ranges::count_if(binding.facts, counts) == 1 &&
                 (*found)->message == binding.facts.back()->message &&

                 !(*found)->is_loose
             ? *found
             : nullptr;
}

std::vector<Counted> counted_for(const Evidence& evidence, const Binding& binding, const Fact& fact,
                                 const Arguments* call, Value::End end) {
  constexpr std::size_t most = 256;
  const discourse::Distance& distance = fact.distance.value();
  std::vector<Counted> all;
  for (const Record* record : records_meant(evidence, binding, call, distance.moves)) {
    for (const Value& value : record->values) {
      for (const int direction :
           distance.direction != 0 ? std::vector{distance.direction} : std::vector{1, -1}) {
        auto due = may_count_from(*record, value, distance, end)
                       ? timeline::counted_from(value, distance.amount, direction, evidence.context,
                                                evidence.policy)
                       : std::nullopt;
        if (due) {
          all.push_back({&value, *std::move(due)});
        }
      }
    }
    // An end that it gives as a length.
    const auto stretch = record->stretch(evidence.context.zone());
    if (stretch && !record->start()->partner && stretch->until > stretch->from && !distance.moves &&
        distance.direction > 0) {
      const Value last = Value::of(stretch->until, evidence.context.zone());
      if (auto due =
              timeline::counted_from(last, distance.amount, 1, evidence.context, evidence.policy)) {
        all.push_back({record->start(), *std::move(due)});
      }
    }
    if (all.size() > most) {
      return {};
    }
  }
  return all;
}

std::vector<discourse::Sum> sums_needed(const Evidence& evidence) {
  const Binding binding(evidence, nullptr);
  const Zone& zone = evidence.context.zone();
  const Timeline& known = evidence.timeline();
  std::vector<discourse::Sum> sums;
  // Once something has been done, the same sum again would have it done twice.
  if (known.records.sources.empty() || known.records.sources.back().call.writes() ||
      (known.records.sources.back().records.empty() && !known.records.sources.back().is_empty)) {
    return sums;
  }
  const bool has_acted = std::ranges::any_of(
      known.records.sources, [](const auto& one) { return one.is_of_turn && one.call.writes(); });
  if (const Fact* fact = has_acted ? nullptr : distance_asked(binding)) {
    const std::vector<Counted> all =
        counted_for(evidence, binding, *fact, nullptr, Value::End::start);
    if (!all.empty() && std::ranges::all_of(all, [&](const Counted& one) {
          return spelled(one.due, zone) == spelled(all.front().due, zone);
        })) {
      sums.emplace_back(discourse::Due{fact->words, spelled(*all.front().from, zone),
                                       spelled(all.front().due, zone)});
    }
  }
  const auto deadlines =
      deadlines_of(known.limits, known.records, binding.words, evidence.context, evidence.policy);
  if (deadlines.size() == 1) {
    const auto& [limit, event, due] = deadlines.front();
    const bool has_hours = limit.amount.smallest() < language::Unit::day;
    sums.emplace_back(discourse::Due{limit.words, spelled(event, zone),
                                     spelled(has_hours ? due : Value{.days = due.days}, zone)});
  }
  if (binding.intents.has_any({Intent::vacancy, Intent::soonest})) {
    add_gaps(evidence, binding, sums);
  }
  return sums;
}

}  // namespace nowline::check
