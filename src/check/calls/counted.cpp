#include <algorithm>
#include <span>

#include "check/calls/allowed.hpp"
#include "check/needs.hpp"
#include "check/stated.hpp"
#include "timeline/spelling.hpp"

// A call against the records that it counts from, or acts on.
namespace nowline::check {
namespace {

using discourse::Fact;
using discourse::Intent;
using timeline::Record;

// By either's figures where one has no zone, since a tool's may be another place's.
bool is_same_time(const Value& given, const Value& due, const Fact& fact, const Zone& zone) {
  const bool by_day = fact.distance.value().amount.smallest() >= language::Unit::day;
  const auto [one, other] = std::pair(given.instant(zone), due.instant(zone));
  if (by_day || !one || !other) {
    const auto local = [&zone](const Value& value, std::optional<Instant> at) {
      return at ? Value::of(*at, zone).days : value.days;
    };
    return given.days ? given.days == due.days || local(given, one) == local(due, other)
                      : !due.clock || by_day || given.clock == due.clock ||
                            (other && given.clock == Value::of(*other, zone).clock);
  }
  // People round a time that is only for them.
  const auto rounding = std::chrono::minutes(fact.distance->moves ? 0 : 5);
  return std::chrono::abs(*one - *other) <= rounding ||
         (given.zone.has_value() != due.zone.has_value() && given.days == due.days &&
          given.clock == due.clock);
}

Finding miscounted(const Calling& calling, const Value& given, const Value& due, FindingCode code,
                   Ground because) {
  const TimeContext& now = calling.evidence.context;
  const auto at = given.clock ? due.instant(now.zone()) : std::nullopt;
  const Value local = at ? Value::of(*at, now.zone()) : Value{.days = due.days};
  const bool is_day_right = local.days == given.days || !given.days;
  Finding finding = finding_at(is_day_right ? given.clock_place.value_or(given.place) : given.place,
                               code, std::move(because));
  finding.found = given.days;
  finding.expected = local.days;
  finding.right = spelled_like(given, local.days.value().start.value(),
                               is_day_right || !given.clock_place ? local.clock : std::nullopt,
                               now.zone(), now.as_of());
  return finding;
}

// The one time that a call sets, whatever end follows from it.
const Value* time_set_by(const Arguments& call) {
  const auto is_set = [](const Value& value) {
    return value.form == Value::Form::field && !(value.partner && value.end == Value::End::end) &&
           !value.key.all.has_any({Name::former, Name::current, Name::bound}) &&
           !value.is_impossible;
  };
  return call.looks_up() || std::ranges::count_if(call.values, is_set) != 1
             ? nullptr
             : &*std::ranges::find_if(call.values, is_set);
}

// It is rightly counted from a time that is in no record: the user's, or one in a text.
bool counts_from_elsewhere(const Calling& calling, const Value& given,
                           const discourse::Distance& distance) {
  const Evidence& evidence = calling.evidence;
  const Zone& zone = evidence.context.zone();
  auto from = timeline::counted_from(given, distance.amount, -distance.direction, evidence.context,
                                     evidence.policy);
  if (!from || distance.direction == 0) {
    return false;
  }
  const bool by_day = distance.amount.smallest() >= language::Unit::day;
  for (const timeline::Source& source : evidence.timeline().records.sources) {
    for (const Record& record : source.records) {
      if (std::ranges::any_of(record.values, [&](const Value& one) {
            return by_day ? one.days == from->days : one.instant(zone) == from->instant(zone);
          })) {
        return false;
      }
    }
  }
  const Supplied& supplied = evidence.supplied();
  const auto is_users = [&](const auto& term) {
    return term.is_users && !term.fact->distance && allows(calling, term, *from);
  };
  return by_day ? (supplied.has(from->days.value()) && from->days->start != calling.today()) ||
                      std::ranges::any_of(calling.asked.days, is_users)
                : supplied.clocks.contains(view_of(*from, zone).clock.value_or(-1)) ||
                      std::ranges::any_of(calling.asked.clocks, is_users);
}

std::optional<Finding> check_distance(const Calling& calling, const Value& given) {
  const Evidence& evidence = calling.evidence;
  const Arguments& call = calling.call;
  const Fact* fact = distance_asked(calling.asked.binding);
  if (fact == nullptr || !evidence.has_results()) {
    return std::nullopt;
  }

  const bool by_day = fact->distance.value().amount.smallest() >= language::Unit::day;
  // The user may have given the time that it counts from, or the one that it comes to.
  const auto gives = [&](const auto& term) {
    return term.fact->footing.earlier && allows(calling, term, given);
  };
  const bool is_given = by_day ? std::ranges::any_of(calling.asked.days, gives)
                               : std::ranges::any_of(calling.asked.clocks, gives);
  const std::vector<Counted> all =
      counted_for(evidence, calling.asked.binding, *fact, &call, given.end);
  const auto agrees = [&](const Counted& one) {
    return is_same_time(given, one.due, *fact, evidence.context.zone());
  };
  if (is_given || all.empty() || std::ranges::any_of(all, agrees)) {
    return std::nullopt;
  }
  if (counts_from_elsewhere(calling, given, fact->distance.value())) {
    return std::nullopt;
  }
  // Another call may be the one that was to be counted.
  for (const auto& each : calling.calls) {
    const Arguments& other = *each;
    const Value* set = &other == &call || fact->distance->moves || other.name != call.name
                           ? nullptr
                           : time_set_by(other);
    if (set != nullptr && std::ranges::any_of(all, [&](const Counted& one) {
          return is_same_time(*set, one.due, *fact, evidence.context.zone());
        })) {
      return std::nullopt;
    }
  }
  const Counted& nearest = *std::ranges::min_element(all, {}, [&](const Counted& one) {
    const Zone& zone = evidence.context.zone();
    return std::chrono::abs(one.due.instant(zone).value_or(Instant()) -
                            given.instant(zone).value_or(Instant()));
  });
  return miscounted(
      calling, given, nearest.due, FindingCode::wrong_shift,
      {Ground::Source::user, fact->words, spelled(*nearest.from, evidence.context.zone())});
}

// A policy's end that the call sets, or something that it grants after that.
std::optional<Finding> check_limit(const Calling& calling, const Value* given) {
  const Evidence& evidence = calling.evidence;
  const Arguments& call = calling.call;
  const TimeContext& now = evidence.context;
  const bool sets_end =
      given != nullptr && given->key.all.has_any({Name::end, Name::closes}) && given->days;
  const auto names_grant = [](const auto& leaf) {
    return leaf.place.text.size() < 16 &&
           discourse::key_named(leaf.place.text).all.has(Name::grants);
  };
  const bool grants =
      (call.tool.has(Name::grants) || std::ranges::any_of(call.leaves, names_grant)) &&
      !call.tool.has(Name::refuses) && std::ranges::none_of(call.leaves, [](const auto& leaf) {
        return discourse::key_named(leaf.place.text).all.has(Name::refuses);
      });
  if (!evidence.has_results() || call.looks_up() || !(given != nullptr ? sets_end : grants)) {
    return std::nullopt;
  }
  const Timeline& known = evidence.timeline();
  const std::vector<timeline::Deadline> all = deadlines_of(
      known.limits, known.records, timeline::words_of(call.name), now, evidence.policy);
  const auto keeps = [&](const timeline::Deadline& one) {
    const Date due = one.due.days.value().start.value();
    return given != nullptr ? given->days->overlaps({due - 1, due + 1})
                            : (one.due.clock && one.limit.amount.smallest() < language::Unit::day
                                   ? now.as_of() <= one.due.instant(now.zone())
                                   : now.today() <= due) ||
                                  one.limit.has_exceptions || one.limit.direction < 0;
  };
  if (all.empty() || std::ranges::any_of(all, keeps) ||
      (given != nullptr && !calling.asked.binding.facts.empty())) {
    return std::nullopt;
  }
  const Ground because{Ground::Source::instructions, all.front().limit.words,
                       spelled(all.front().event, now.zone())};
  if (given != nullptr) {
    return miscounted(calling, *given, all.front().due, FindingCode::wrong_deadline, because);
  }
  Finding finding =
      finding_at({.text = std::string(call.name)}, FindingCode::wrong_deadline, because);
  finding.expected = all.front().due.days;
  return finding;
}

// "Delete tomorrow's meetings", with the id of one on another day.
std::optional<Finding> check_removal(const Calling& calling) {
  const Arguments& call = calling.call;
  const std::vector<OnDay>& days = calling.asked.days;
  const auto asked =
      std::ranges::find_if(days, [](const OnDay& term) { return term.binds() && term.is_users; });
  if (!call.tool.has(Name::removes) || !calling.evidence.has_results() || asked == days.end() ||
      calling.asked.wants_any({Intent::excepts, Intent::moves, Intent::any_time})) {
    return std::nullopt;
  }
  const auto is_asked_for = [&](const Value& value) {
    return std::ranges::any_of(days,
                               [&](const OnDay& term) { return allows(calling, term, value); });
  };
  for (const timeline::Source& source : calling.evidence.timeline().records.sources) {
    // Another of the list shows that its times are those which the user meant.
    const bool is_meant = std::ranges::any_of(source.records, [&](const Record& record) {
      return record.start() != nullptr && allows(calling, *asked, *record.start());
    });
    for (const Record& record : is_meant ? std::span(source.records) : std::span<const Record>()) {
      const auto id = std::ranges::find_first_of(call.leaves, record.ids, {},
                                                 [](const auto& leaf) { return leaf.place.text; });
      if (record.is_named_in(call) && record.start() != nullptr &&
          std::ranges::none_of(record.values, is_asked_for)) {
        Finding finding = finding_at(id->place, FindingCode::outside_window, asked->ground());
        finding.because.record = spelled(*record.start(), calling.evidence.context.zone());
        finding.found = record.start()->days;
        finding.expected = asked->allowed.front();
        return finding;
      }
    }
  }
  return std::nullopt;
}

// A message that passes on the one record which was fetched for it, with another day.
std::optional<Finding> check_passed_on(const Calling& calling) {
  const Arguments& call = calling.call;
  constexpr int near = 14;
  const Evidence& evidence = calling.evidence;
  const Value& given = call.values.front();
  const auto& sources = evidence.timeline().records.sources;
  const auto is_long = [](const Fact* fact) {
    return fact->distance || fact->role == discourse::Role::length || !ranges_of(*fact).empty();
  };
  if (sources.empty() || !sources.back().is_of_turn || sources.back().records.size() != 1 ||
      !evidence.timeline().limits.empty() ||
      std::ranges::any_of(calling.asked.binding.facts, is_long) ||
      evidence.supplied().has(given.days.value()) ||
      given.days.value().start == evidence.context.today()) {
    return std::nullopt;
  }
  const Record& record = sources.back().records.front();
  const Value& own = record.values.front();
  const bool is_named = std::ranges::any_of(call.leaves, [&](const timeline::Leaf& leaf) {
    return leaf.place.path == given.place.path &&
           timeline::shared(timeline::words_of(leaf.place.text), record.words()) > 0;
  });
  if (!is_named || !own.days || own.days->start < evidence.context.today() ||
      std::abs(own.days->start.value() - given.days.value().start.value()) > near) {
    return std::nullopt;
  }
  return miscounted(calling, given, own, FindingCode::misreported,
                    {Ground::Source::result, own.place.text});
}

}  // namespace

std::optional<Finding> check_counted(const Calling& calling) {
  const Arguments& call = calling.call;
  if (!call.values.empty() && call.values.front().form == Value::Form::embedded) {
    return calling.evidence.has_results() ? check_passed_on(calling) : std::nullopt;
  }
  const Value* given = time_set_by(call);
  std::optional<Finding> finding =
      given != nullptr ? check_distance(calling, *given) : check_removal(calling);
  return finding || (given == nullptr && !call.values.empty()) ? finding
                                                               : check_limit(calling, given);
}

}  // namespace nowline::check
