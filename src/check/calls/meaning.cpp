#include "check/calls/meaning.hpp"

#include <algorithm>

#include "check/stated.hpp"

namespace nowline::check {

using discourse::Cue;
using discourse::Fact;
using discourse::Form;

bool Argument::is_window() const {
  return value.is_in_query() || (!call.writes() && !value.key.all.has(Name::stay) &&
                                 (value.partner || value.key.all.has(Name::bound)));
}

bool Argument::is_exact() const {
  return call.is_exact && is_window() && call.values.size() == (value.partner ? 2U : 1U) &&
         !calling_.terms.binding.compares();
}

Leeway Argument::leeway() const {
  Leeway open;
  for (const Value& end : call.values) {
    open.at_start =
        open.at_start || (end.end == Value::End::start && end.is_exclusive.value_or(false));
    open.at_end = open.at_end || (end.end == Value::End::end &&
                                  (end.clock ? end.clock == 0 && !end.zone && !end.is_in_query()
                                             : !end.is_exclusive.has_value()));
  }
  return open;
}

bool Argument::is_edge_of_day() const {
  return !value.clock || value.clock == 0 || value.clock >= whole_day - 60;
}

View Argument::in(const Zone& zone) const {
  if (!value.zone || !value.clock) {
    return written();
  }
  const Date day = value.days.value_or(DateRange{now_.today()}).start.value_or(Date());
  const LocalTime time =
      zone.at(value.zone->lookup(day, std::chrono::seconds(*value.clock)).earlier);
  return {value.days ? std::optional(DateRange{time.date, time.date}) : std::nullopt,
          static_cast<int>(time.time_of_day.count())};
}

std::vector<View> Argument::views(const Term& term) const {
  if (const auto zone = term.fact->place.empty() ? std::nullopt : Zone::find(term.fact->place);
      zone && !term.fact->is_in_other_zone) {
    const auto instant = value.zone ? std::nullopt : value.instant(now_.zone());
    return {in(*zone), instant ? View{{{zone->at(*instant).date, zone->at(*instant).date}},
                                      static_cast<int>(zone->at(*instant).time_of_day.count())}
                               : in(*zone)};
  }
  std::vector<View> all = {local()};
  if (!value.zone || term.fact->is_in_other_zone) {
    return all;
  }
  for (const Zone& zone : calling_.terms.zones) {
    all.push_back(in(zone));
  }
  // A day with no time is often written as midnight UTC, and a query goes by its database's days.
  const bool is_only_day = term.clocks.empty() && is_edge_of_day() && value.unix_unit == 0 &&
                           (!value.partner || call.writes() || value.is_in_query());
  if (is_only_day || may_be_elsewhere()) {
    all.push_back(written());
  }
  return all;
}

bool Argument::is_of(const Term& term) const {
  // "3pm ET" may be passed on as 15:00, with its zone elsewhere.
  const auto& own = term.fact->clocks;
  if (!value.zone && value.clock && !term.clocks.empty() &&
      std::ranges::count(own, std::pair(*value.clock, *value.clock)) > 0 &&
      term.fact->is_in_other_zone && term.fact->place.empty()) {
    return true;
  }
  // A stay "until the 7th" ends on that day.
  if (const DateRange days = term.days.empty() ? DateRange() : term.days.front();
      value.key.all.has(Name::stay) && days.end &&
      (!days.start || (term.fact->used("deadline") && term.fact->cues.has(Cue::onward)))) {
    return value.days == DateRange{days.end, days.end};
  }
  const bool is_gone = value.days && value.days->end < now_.today() - 1;
  if (!term.days.empty() && !term.days.front().start && term.days.front().end > now_.today() &&
      is_gone && !is_window()) {
    return false;
  }
  // A delay in whole minutes was worked out a moment ago.
  const View own_view = local();
  if (value.delay_unit != 0 && holds(term, {own_view.days, own_view.clock.value() - 60})) {
    return true;
  }
  return std::ranges::any_of(views(term), [&](const View& view) { return holds(term, view); });
}

bool Argument::holds(const Term& term, const View& view) {
  const Fact& fact = *term.fact;
  // "In ten minutes" was said a moment ago, and the afternoon has no sharp ends.
  const int slack = fact.used("day_part") && !term.clocks.empty() &&
                            term.clocks.front().first != term.clocks.front().second
                        ? 7200
                        : (fact.clocks.empty() && fact.form != Form::recurrence ? 120 : 59);
  const auto has_clock = [&](std::pair<int, int> span) {
    const int from =
        span.first - slack - (fact.is_reminded_of && span.first == span.second ? 7200 : 0);
    return ((*view.clock - from) % whole_day + whole_day) % whole_day <= span.second + slack - from;
  };
  return (view.clock && std::ranges::any_of(term.clocks, has_clock)) ||
         (view.days && std::ranges::any_of(term.days, [&](const DateRange& days) {
            return days.overlaps(*view.days);
          }));
}

DateRange Argument::span(bool as_written) const {
  DateRange days;
  for (const Argument& one : value.partner ? std::vector{*this, partner()} : std::vector{*this}) {
    const View view = as_written ? one.written() : one.local();
    if (view.days && one.value.end != Value::End::end) {
      days.start = view.days->start;
    }
    if (view.days && one.value.end != Value::End::start) {
      const bool stops_before = view.clock
                                    ? view.clock == 0 && (one.value.is_exclusive.value_or(false) ||
                                                          one.value.zone || one.value.is_in_query())
                                    : one.value.is_exclusive.value_or(false);
      days.end = stops_before ? view.days->start.value_or(Date()) - 1 : view.days->end;
    }
  }
  return days;
}

// Its zone is neither UTC nor the user's, and some place that has come up may have it.
bool Argument::may_be_elsewhere() const {
  const Instant at = value.instant(now_.zone()).value_or(now_.as_of());
  const auto offset = value.zone.value().at(at).utc_offset;
  const auto has_it = [&](const Zone& zone, int days) {
    return zone.at(at + std::chrono::days(days)).utc_offset == offset;
  };
  if (offset.count() == 0 || has_it(now_.zone(), 0) || has_it(now_.zone(), 150) ||
      has_it(now_.zone(), -150)) {
    return false;
  }
  return calling_.terms.names_other_place || now_.zone().name() == "UTC" ||
         std::ranges::any_of(calling_.evidence.supplied().zones,
                             [&](const std::string& name) { return has_it(Zone::parse(name), 0); });
}

bool is_exactly(const DateRange& span, Leeway leeway, const DateRange& window, const Fact& fact,
                Date today) {
  // "Not in the last 90 days" is all before them.
  if (!span.start && span.end && window.start && std::abs(*span.end - *window.start) <= 2) {
    return true;
  }
  // Vague words, hours and months that are not the calendar's have no sharp ends.
  const bool is_rolling = fact.used("rolling_window");
  if (!window.start || !window.end || fact.used("deadline") || !fact.clocks.empty() ||
      (fact.reading && fact.reading->grain < Grain::day) || fact.form == Form::vague ||
      (is_rolling && length_of(window) >= 28 &&
       fact.text.find_first_of("0123456789") == std::string::npos)) {
    const bool is_part_of_day = fact.used("day_part") && window.is_one_day() && span.start &&
                                span.end && !fact.clocks.empty() &&
                                fact.clocks.front().second <= 18 * 3600;
    // The database's days may not be the user's.
    const bool is_days_wider = fact.reading && fact.reading->grain < Grain::day && window.start &&
                               span.start && *span.start < *window.start - 1;
    return covers(span, window, fact, today) && (!is_part_of_day || span == window) &&
           !is_days_wider;
  }
  const auto fits = [&](Date first, Date last) {
    // Nothing has been recorded after today.
    const bool is_under_way = first <= today && last >= today;
    const bool has_end =
        span.end ? *span.end == last || (leeway.at_end && *span.end == last + 1) ||
                       (is_under_way && *span.end >= today - (is_rolling ? 0 : 1) && first < today)
                 : is_under_way;
    return has_end && (span.start == first || (leeway.at_start && span.start == first - 1));
  };
  const auto [first, last] = std::pair(*window.start, *window.end);
  if (is_rolling) {
    // It may end today or yesterday, or count its days from this hour, or be whole months.
    const int step = first < today ? -1 : 1;
    const int own = last == today - 1 ? 1 : 0;
    const bool is_in_months = length_of(window) >= 59 && span.start && span.start->day() == 1 &&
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

bool covers(const DateRange& span, const DateRange& window, const Fact& fact, Date today) {
  const bool is_week = fact.reading && fact.reading->grain == Grain::week;
  const int loose = fact.used("rolling_window") ? 1 : 0;
  const bool is_under_way = window.contains({today, today}) && !window.is_one_day();
  const bool has_start = !span.start || !window.start || *span.start <= *window.start + loose;
  // A week may be its working days, and one that is under way may be its past or its future.
  const bool has_end = !span.end || !window.end || *span.end >= *window.end - (is_week ? 2 : loose);
  return span.overlaps(window) &&
         ((has_start && (has_end || (is_under_way && span.end >= today - 1))) ||
          (has_end && is_under_way && span.start <= today + 1 && !fact.used("rolling_window")));
}

}  // namespace nowline::check
