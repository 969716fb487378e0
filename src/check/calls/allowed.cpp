#include "check/calls/allowed.hpp"

#include <fmt/format.h>

#include "check/stated.hpp"

namespace nowline::check {
namespace {

using discourse::Fact;
using discourse::Form;
using discourse::Intent;
using Force = Term::Force;

// Its zone is neither UTC nor the user's, and some place that has come up may have it.
bool may_be_elsewhere(const Calling& calling, const Value& value) {
  const Zone& own = calling.zone();
  const Instant at = value.instant(own).value_or(calling.evidence.context.as_of());
  const auto offset = value.zone.value().at(at).utc_offset;
  const auto has_it = [&](const Zone& zone, int days) {
    return zone.at(at + std::chrono::days(days)).utc_offset == offset;
  };
  if (offset.count() == 0 || has_it(own, 0) || has_it(own, 150) || has_it(own, -150)) {
    return false;
  }
  return calling.asked.names_other_place || own.name() == "UTC" ||
         std::ranges::any_of(calling.evidence.supplied().zones,
                             [&](const std::string& name) { return has_it(Zone::parse(name), 0); });
}

std::vector<View> views_of(const Calling& calling, const Value& value, const Fact& fact) {
  if (const auto place =
          fact.place.empty() || fact.is_in_other_zone ? std::nullopt : Zone::find(fact.place)) {
    Value local = value;
    local.zone = value.zone.value_or(calling.zone());
    return {view_of(value, *place), view_of(local, *place)};
  }
  std::vector<View> all = {view_of(value, calling.zone())};
  if (value.zone && !fact.is_in_other_zone) {
    std::ranges::transform(calling.asked.zones, std::back_inserter(all),
                           [&value](const Zone& zone) { return view_of(value, zone); });
    if (may_be_elsewhere(calling, value)) {
      all.push_back({value.days, value.clock});
    }
  }
  return all;
}

// "After 5pm" names no day, nor does the assistant's "by December 31".
bool is_mere_bound(const Term& term) {
  const Fact& fact = *term.fact;
  return term.force == Force::allows && fact.reading &&
         (fact.form == Form::clock ? !fact.reading->range.end
                                   : !term.is_users && fact.used("deadline"));
}

}  // namespace

bool allows(const Calling& calling, const OnDay& term, const Value& value) {
  if (!value.days) {
    return false;
  }
  // A stay "until the 7th" ends on that day, and what is due by then has not gone.
  const DateRange& first = term.allowed.front();
  const bool is_last_day = first.end && (!first.start || term.fact->used("deadline"));
  if (is_last_day && (value.key.all.has(Name::stay) || is_mere_bound(term))) {
    return value.days == DateRange{first.end, first.end};
  }
  if (is_mere_bound(term) || (!first.start && first.end > calling.today() &&
                              value.days->end < calling.today() - 1 && value.end != End::start)) {
    return false;
  }
  std::vector<View> views = views_of(calling, value, *term.fact);
  // A day with no time is often written as midnight UTC, and a query goes by its database's days.
  if (is_edge_of_day(value) && value.unix_unit == 0 &&
      (!value.partner || calling.call.writes() || value.is_in_query())) {
    views.push_back({value.days});
  }
  return std::ranges::any_of(views, [&term](const View& view) {
    return std::ranges::any_of(
        term.allowed, [&view](const DateRange& days) { return days.overlaps(*view.days); });
  });
}

bool allows(const Calling& calling, const AtClock& term, const Value& value) {
  const Fact& fact = *term.fact;
  if (!value.clock) {
    return false;
  }
  // "3pm ET" may be passed on as 15:00, with its zone elsewhere.
  if (!value.zone && fact.is_in_other_zone && fact.place.empty() &&
      std::ranges::any_of(fact.clocks, [&value](ClockSpan span) {
        return span.from == value.clock || span.until == value.clock;
      })) {
    return true;
  }
  // "In ten minutes" was said a moment ago, the afternoon has no sharp ends, and a reminder comes
  // before its event.
  constexpr int two_hours = 7200;
  const int slack = fact.used("day_part") && !term.allowed.front().is_moment()
                        ? two_hours
                        : (fact.clocks.empty() && !fact.schedule ? 120 : 59);
  const auto holds = [&](ClockSpan span, int clock) {
    const int from = span.from - slack - (fact.is_reminded_of && span.is_moment() ? two_hours : 0);
    return ((clock - from) % whole_day + whole_day) % whole_day <=
           span.until + slack + (value.delay_unit != 0 ? 60 : 0) - from;
  };
  return std::ranges::any_of(views_of(calling, value, fact), [&](const View& view) {
    return std::ranges::any_of(term.allowed,
                               [&](ClockSpan span) { return holds(span, *view.clock); });
  });
}

bool covers(const DateRange& span, const DateRange& window, const Fact& fact, Date today) {
  // "Not in the last 90 days" is all before them.
  if (!span.start && span.end && window.start && std::abs(*span.end - *window.start) <= 2) {
    return true;
  }
  const bool is_week = fact.reading && fact.reading->grain == Grain::week;
  const bool is_rolling = fact.used("rolling_window");
  const int loose = is_rolling ? 1 : 0;
  const bool is_under_way = window.contains({today, today}) && !window.is_one_day();
  const bool has_start = !span.start || !window.start || *span.start <= *window.start + loose;
  // A week may be its working days, and one that is under way may be its past or its future.
  const bool has_end = !span.end || !window.end || *span.end >= *window.end - (is_week ? 2 : loose);
  const bool is_part =
      is_under_way &&
      (has_start ? span.end >= today - 1 : has_end && span.start <= today + 1 && !is_rolling);
  return span.overlaps(window) && ((has_start && has_end) || is_part);
}

bool is_exactly(const Timing& total, const DateRange& span, const DateRange& window,
                const Fact& fact, Date today) {
  // Vague words, hours and months that are not the calendar's have no sharp ends.
  const bool is_rolling = fact.used("rolling_window");
  const bool is_in_hours =
      !fact.clocks.empty() || (fact.reading && fact.reading->grain < Grain::day);
  const bool is_blurred = fact.used("deadline") || fact.form == Form::vague ||
                          (is_rolling && length_of(window) >= 28 &&
                           fact.text.find_first_of("0123456789") == std::string::npos);
  if (!span.start || !window.start || !window.end || is_blurred) {
    return covers(span, window, fact, today);
  }
  if (is_in_hours) {
    // The database's days may not be the user's, and an evening runs past midnight.
    const bool is_by_day = fact.used("day_part") && !fact.clocks.empty() &&
                           fact.clocks.front().until <= 18 * 3600 && span.end;
    return covers(span, window, fact, today) &&
           (is_by_day ? span == window : *span.start >= *window.start - 1);
  }
  // An end that nothing calls inclusive may be the day after.
  const Value& end = total.last();
  const bool may_end_after =
      end.clock ? end.clock == 0 && !end.zone && !end.is_in_query() : !end.is_exclusive.has_value();
  const auto fits = [&](Date first, Date last) {
    // Nothing has been recorded after today.
    const bool is_under_way = first <= today && last >= today;
    const bool is_up_to_date =
        is_under_way && (!span.end || (*span.end >= today - (is_rolling ? 0 : 1) && first < today));
    return (span.end == last || (may_end_after && span.end == last + 1) || is_up_to_date) &&
           (span.start == first ||
            (total.first().is_exclusive.value_or(false) && span.start == first - 1));
  };
  const auto [first, last] = std::pair(*window.start, *window.end);
  if (is_rolling) {
    // It may end today or yesterday, or count its days from this hour, or be whole months.
    const int step = first < today ? -1 : 1;
    const int own = last == today - 1 ? 1 : 0;
    const bool is_in_months = length_of(window) >= 59 && span.start->day() == 1 &&
                              std::abs(*span.start - first) <= 31 &&
                              span.end.value_or(today) >= today - 31;
    return fits(first + own, last + own) || fits(first + own + step, last + own + step) ||
           fits(first + own + std::min(step, 0), last + own + std::max(step, 0)) || is_in_months;
  }
  // A week may be its working days, or begin on another day.
  const bool is_week = fact.reading && fact.reading->grain == Grain::week;
  const int other_start = first.weekday() == Weekday::monday ? -1 : 1;
  return fits(first, last) || (is_week && (fits(first + other_start, last + other_start) ||
                                           fits(first.on_or_after(Weekday::monday),
                                                last.on_or_before(Weekday::friday))));
}

bool is_supplied(const Calling& calling, const Value& value) {
  const Supplied& supplied = calling.evidence.supplied();
  const auto instant = value.instant(calling.zone());
  return !supplied.is_whole ||
         (instant ? supplied.instants.contains(std::chrono::floor<std::chrono::minutes>(*instant))
                  : value.days && supplied.has(*value.days));
}

bool excuses(const Calling& calling, const Term& term, const Term& broken, const Value& value) {
  const bool is_only_time = calling.timings.size() == 1;
  const bool is_other_end = term.end != End::neither && value.partner && term.end != value.end;
  const bool is_stale =
      term.fact->form == Form::vague && term.fact->message < calling.evidence.turn_begin;
  if (term.force == Force::replaced || is_other_end || is_stale ||
      (term.is_foreign && is_only_time)) {
    return false;
  }
  if (broken.force != Force::direct || !calling.call.writes() || !is_only_time ||
      broken.fact->is_reminded_of) {
    return true;
  }
  // An earlier turn may have given the other end.
  const bool is_of_turn = term.fact->message >= calling.evidence.turn_begin;
  return term.force == Force::direct || (term.force == Force::rival && is_of_turn) ||
         (value.partner && term.fact->message >= calling.asked.binding.begin &&
          term.fact->stance != discourse::Stance::background && broken.end != value.end &&
          (value.days != calling.call.values[*value.partner].days || broken.end == End::end));
}

bool applies(const Calling& calling, const Term& term, const Timing& timing) {
  const Evidence& evidence = calling.evidence;
  if (timing.first().key.all.has(Name::current) ||
      (timing.first().key.all.has(Name::former) && calling.timings.size() > 1)) {
    return false;
  }
  // Once a request has been served, its times bind only calls like those that served it.
  const std::string_view path = timing.first().place.path;
  const std::string key = fmt::format("\"{}\"", path.substr(path.find_last_of('.') + 1));
  const std::span<const Call> earlier = evidence.earlier_calls;
  const auto is_alike = [&](const Call& call) {
    return call.tool == calling.call.name || call.arguments.find(key) != std::string_view::npos;
  };
  // A day that has only been looked at is still the one to book.
  const auto looks_up = [](const Call& call) {
    return discourse::key_named(call.tool).all.has(Name::looks_up);
  };
  const bool is_still_open = calling.call.writes() && term.fact->kind == Kind::date &&
                             !earlier.empty() && looks_up(earlier.back()) &&
                             !evidence.asked().empty();
  return !evidence.was_acted_on(term.fact->message) || is_still_open ||
         calling.asked.binding.picks(*term.fact) ||
         std::ranges::any_of(earlier.last(std::min<std::size_t>(earlier.size(), 16)), is_alike);
}

bool may_need_old_value(const Calling& calling, const Timing& timing) {
  return calling.call.tool.has(Name::removes) ||
         (!calling.call.writes() && calling.asked.wants(Intent::moves) && !timing.is_stay());
}

}  // namespace nowline::check
