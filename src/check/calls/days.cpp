#include "check/calls/allowed.hpp"
#include "check/stated.hpp"

// A call's wrong year, day or range.
namespace nowline::check {
namespace {

using discourse::Fact;
using discourse::Intent;

// "From the 10th to the 14th", but not "next week".
bool is_spelled_out(const OnDay& term) {
  const Fact& fact = *term.fact;
  const DateRange& days = term.allowed.front();
  return fact.reading.value_or(fact.candidates.empty() ? Reading() : fact.candidates.front())
                 .grain == Grain::day &&
         !days.is_one_day() && days.start && days.end && !fact.used("deadline") &&
         !fact.used("rolling_window") && fact.form != discourse::Form::offset && !fact.schedule;
}

bool fits_window(const Calling& calling, const OnDay& term, const Timing& timing,
                 const DateRange& span, const DateRange& window) {
  const Fact& fact = *term.fact;
  const bool is_one_of_its_days = window.contains(span) && length_of(span) <= 1;
  if (timing.kind == Timing::Kind::total && !(is_one_of_its_days && !window.is_one_day())) {
    return is_exactly(timing, span, window, fact, calling.today());
  }
  // One end of a stay is the day after its last night, or the last day itself.
  const bool has_its_ends =
      span.start == window.start && window.end &&
      (span.end == window.end || (span.end == *window.end + 1 && !timing.is_stay()));
  if (timing.kind == Timing::Kind::booking) {
    return has_its_ends ||
           (is_spelled_out(term)
                ? (is_one_of_its_days && !timing.is_stay()) ||
                      (fact.is_between && window.contains(span))
                : window.contains(span) || covers(span, window, fact, calling.today()) ||
                      (timing.is_stay() && window.contains({span.start, span.start})));
  }
  // A half-open range's end, with the sign of a closed one.
  const bool is_a_day_long = timing.last().is_in_query() && !timing.last().clock && has_its_ends &&
                             span.end != window.end && window.end < calling.today() &&
                             !fact.used("rolling_window");
  return !is_a_day_long &&
         (is_one_of_its_days || (window.contains(span) && length_of(window) > 3660) ||
          covers(span, window, fact, calling.today()));
}

bool fits_days(const Calling& calling, const OnDay& term, const Timing& timing) {
  const Value& first = timing.first();
  const bool may_be_as_written = !first.zone || first.is_in_query() || calling.call.writes() ||
                                 !calling.asked.zones.empty() || calling.asked.names_other_place ||
                                 view_of(first, calling.zone()).clock == first.clock;
  return std::ranges::any_of(term.allowed, [&](const DateRange& window) {
    return fits_window(calling, term, timing, timing.days(&calling.zone()), window) ||
           (may_be_as_written && first.unix_unit == 0 &&
            fits_window(calling, term, timing, timing.days(nullptr), window));
  });
}

// Whether a second day was named, so that each may be one end.
bool has_fellow(const Calling& calling, const OnDay& term) {
  return std::ranges::any_of(calling.asked.days, [&term](const OnDay& other) {
    return other.binds() && other.allowed != term.allowed;
  });
}

bool meets_day(const Calling& calling, const OnDay& term, const Timing& timing) {
  const auto is_at = [&](const Value* value) {
    return value != nullptr && allows(calling, term, *value);
  };
  if (timing.kind == Timing::Kind::moment || !timing.first().days || !timing.last().days) {
    return is_at(&timing.first()) || is_at(&timing.last());
  }
  const bool is_open = !term.allowed.front().start || term.fact->used("deadline");
  if (timing.kind == Timing::Kind::booking && (term.is_one_day() || is_open)) {
    // The end of a meeting that falls on Friday does not make it a meeting on Friday.
    return term.end == End::end
               ? is_at(timing.end) || (!timing.is_stay() && is_at(timing.start))
               : is_at(timing.start) ||
                     (is_at(timing.end) &&
                      is_explained(calling, calling.asked.days, term, *timing.start));
  }
  const bool is_one_end =
      term.is_one_day() && (term.end != End::neither || has_fellow(calling, term) ||
                            timing.kind == Timing::Kind::search);
  return fits_days(calling, term, timing) ||
         (is_one_end && (is_at(timing.start) || is_at(timing.end)));
}

// Several calls may each take a part of a window.
bool is_shared_out(const Calling& calling, const OnDay& term) {
  DateRange all;
  for (const Timing& peer :
       term.is_one_day() || calling.peers.size() < 2 ? std::span<const Timing>() : calling.peers) {
    const DateRange span = peer.days(&calling.zone());
    if (span.start && span.end && term.allowed.front().contains({span.start, span.start})) {
      all = {std::min(all.start.value_or(*span.start), *span.start), std::max(all.end, span.end)};
    }
  }
  return all.start && covers(all, term.allowed.front(), *term.fact, calling.today());
}

// Of two readings, the one that the model seems to have taken.
const DateRange& nearest(const OnDay& term, const Value& value) {
  const Date own = value.days.value().start.value();
  return *std::ranges::min_element(term.allowed, {}, [own](const DateRange& one) {
    return std::abs(one.start.value_or(one.end.value_or(own)) - own);
  });
}

Finding on_wrong_day(const Calling& calling, const Timing& timing, const Value& value,
                     FindingCode code, const OnDay& term) {
  Finding finding = finding_at(value.place, code, term.ground());
  const View own = view_of(value, calling.zone());
  const DateRange& days = nearest(term, value);
  finding.found = own.days;
  finding.expected = days;
  if (days.is_one_day() && value.clock && !value.clock_place && !timing.is_window()) {
    const auto& reading = term.fact->reading;
    const bool is_moment = reading && reading->kind == Kind::instant && reading->instants.from;
    finding.right = spelled_like(
        value, *days.start,
        is_moment ? calling.zone().at(*reading->instants.from).time_of_day.count() : own.clock,
        calling.zone(), calling.evidence.context.as_of());
  }
  return finding;
}

bool may_be_fiscal(const Calling& calling, const OnDay& term) {
  return length_of(term.allowed.front()) >= 89 &&
         (term.fact->used("fiscal_year") || calling.evidence.supplied().is_fiscal);
}

// What has gone does not date something to come, and "deploy it today" says only when to act.
bool is_only_occasion(const Calling& calling, const OnDay& term, const Timing& timing) {
  const Date today = calling.today();
  const DateRange days = timing.first().days.value();
  const bool is_when_to_act = term.allowed == std::vector{DateRange{today, today}} &&
                              term.fact->clocks.empty() && !calling.call.writes() &&
                              !calling.call.looks_up() && timing.kind == Timing::Kind::moment &&
                              !days.overlaps({today - 1, today + 1});
  const bool has_gone = std::ranges::all_of(
      term.allowed, [today](const DateRange& one) { return one.end && one.end < today; });
  return is_when_to_act || (has_gone && !timing.is_window() && days.start > today &&
                            term.force != Term::Force::direct);
}

// The results have the wrong day only because the model asked for it, and never for the right one.
bool has_looked_astray(const Calling& calling, const OnDay& term, const Value& value) {
  bool has_own_day = false;
  for (const auto& each : calling.calls) {
    const Arguments& call = *each;
    for (const Timing& timing : call.looks_up() ? timings_of(call, false) : std::vector<Timing>()) {
      if (meets_day(calling, term, timing)) {
        return false;
      }
      has_own_day = has_own_day || timing.first().days == value.days;
    }
  }
  return has_own_day;
}

// Null if each value is accounted for.
const Value* day_at_fault(const Calling& calling, const OnDay& term, const Timing& timing) {
  const std::vector<OnDay>& all = calling.asked.days;
  const auto unless_explained = [&](const Value* value) {
    return value != nullptr && value->days && !is_explained(calling, all, term, *value) ? value
                                                                                        : nullptr;
  };
  if (timing.kind == Timing::Kind::moment || !timing.last().days) {
    return unless_explained(&timing.first());
  }
  if (timing.is_window() || !term.is_one_day()) {
    const auto accounts_for_it = [&](const OnDay& other) {
      return &other != &term && excuses(calling, other, term, timing.first()) &&
             meets_day(calling, other, timing);
    };
    const auto start = nearest(term, timing.first()).start;
    const bool is_start_right =
        timing.start == nullptr || timing.days(&calling.zone()).start == start ||
        timing.days(nullptr).start == start || (!start && !timing.is_window());
    return std::ranges::any_of(all, accounts_for_it) && (timing.is_window() || !is_start_right)
               ? nullptr
               : (is_start_right ? &timing.last() : timing.start);
  }
  // One of the two days that were named stands at both ends.
  if (timing.is_stay() && timing.start->days == timing.end->days && term.is_users &&
      unless_explained(timing.start) == nullptr) {
    return term.allowed.front().end < timing.start->days->start ? timing.start : timing.end;
  }
  const Value* start = term.end == End::end ? nullptr : unless_explained(timing.start);
  return start != nullptr || term.end == End::start || (!timing.is_stay() && term.end != End::end)
             ? start
             : unless_explained(timing.end);
}

// Whether the model may have had the day from elsewhere, or have wanted another on purpose.
bool has_other_ground(const Calling& calling, const OnDay& term, const Timing& timing,
                      const Value& value) {
  const Evidence& evidence = calling.evidence;
  const DateRange days = view_of(value, calling.zone()).days.value();
  const bool was_served = evidence.was_acted_on(term.fact->message);
  if (!calling.call.writes()) {
    // It may be for the period compared with or, with several at once, for the days around.
    const bool is_baseline = calling.asked.wants(Intent::compares) &&
                             days.start <= calling.today() &&
                             timing.days(&calling.zone()).start != term.allowed.front().start;
    if (is_baseline || (was_served && calling.calls.size() > 1)) {
      return true;
    }
  }
  if (is_withdrawn(calling, calling.asked.days, value)) {
    return may_need_old_value(calling, timing);
  }
  if (timing.is_window()) {
    return !evidence.supplied().is_whole ||
           (timing.kind == Timing::Kind::search && is_supplied(calling, value) &&
            days.start != calling.today());
  }
  // "Until Friday" runs from today, and a request that has been served no longer rules today out.
  if (days.contains({calling.today(), calling.today()}) &&
      (was_served || (term.end == End::end && value.end != End::end))) {
    return true;
  }
  const bool is_direct =
      (term.force == Term::Force::direct || calling.asked.binding.picks(*term.fact)) &&
      calling.call.writes();
  const Supplied& supplied = is_direct ? evidence.supplied_in_turn() : evidence.supplied();
  return !supplied.is_whole ||
         (supplied.has(days) && !(is_direct && has_looked_astray(calling, term, value)));
}

// Amid other words, only a near miss is surely meant for the day that was asked for.
bool is_near_miss(const Calling& calling, const OnDay& term, const Value& value) {
  constexpr int near = 14;
  const DateRange& days = value.days.value();
  const DateRange& asked = term.allowed.front();
  return term.is_users && asked.start &&
         (days.start != calling.today() || value.key.all.has(Name::file)) &&
         (std::abs(*asked.start - days.start.value()) <= near ||
          (value.key.all.has(Name::file) && term.force == Term::Force::direct)) &&
         (days.is_one_day() == asked.is_one_day() || term.fact->used("deadline")) &&
         !is_supplied(calling, value);
}

bool is_years_off(const DateRange& days, const DateRange& right, bool is_end) {
  return std::ranges::any_of(
      std::array{right.start, right.end}, [&](const std::optional<Date>& end) {
        const int years = end ? end->year() - days.start.value().year() : 0;
        const DateRange shifted = moved(days, 12 * years);
        return years != 0 && std::abs(years) <= 10 &&
               (shifted.overlaps(right) || (is_end && moved(shifted, 0, -1).overlaps(right)));
      });
}

// The term whose day this is, in another year.
const OnDay* term_years_from(const Calling& calling, const Timing& timing, const Value& value) {
  const std::vector<OnDay>& all = calling.asked.days;
  const DateRange days = view_of(value, calling.zone()).days.value();
  const DateRange span = timing.days(nullptr);
  const auto is_its_own = [&](const OnDay& term) {
    return length_of(term.allowed.front()) <= 366 && allows(calling, term, value);
  };
  const auto is_off = [&](const OnDay& term) {
    const DateRange& right = nearest(term, value);
    // A search may be wider, but not by just a year at one end.
    const auto is_a_year_wider = [&](const DateRange& one) {
      return one.start && one.end &&
             span == (&value == timing.end ? DateRange{one.start, one.end->plus_months(12)}
                                           : DateRange{one.start->plus_months(-12), one.end});
    };
    if (term.binds() && timing.is_window() && !term.fact->used("rolling_window") &&
        std::ranges::any_of(term.allowed, is_a_year_wider)) {
      return true;
    }
    // Even a day that only came up is not meant in a year that has gone.
    const bool is_slip =
        days.end < calling.today() && term.force != Term::Force::replaced &&
        term.fact->role != discourse::Role::standing &&
        term.fact->frame == discourse::Frame::live && length_of(right) < 32 &&
        (term.fact->message >= calling.asked.binding.begin || right.start >= calling.today());
    return (term.binds() || is_slip) && std::ranges::none_of(all, is_its_own) &&
           is_years_off(days, right, &value == timing.end) &&
           std::ranges::none_of(calling.peers,
                                [&](const Timing& peer) { return meets_day(calling, term, peer); });
  };
  const auto last =
      all.rbegin() + static_cast<std::ptrdiff_t>(std::min<std::size_t>(all.size(), 32));
  const auto found = std::find_if(all.rbegin(), last, is_off);
  return found == last ? nullptr : &*found;
}

// With no day named, a model gives today's date in the year of its training.
std::optional<Finding> check_year_of_today(const Calling& calling, const Value& value) {
  const Date today = calling.today();
  const DateRange days = view_of(value, calling.zone()).days.value();
  const int years = today.year() - days.start.value().year();
  if (years < 1 || years > years_of_training ||
      moved(days, 12 * years) != DateRange{today, today} || value.end == End::start ||
      !calling.asked.days.empty() || !calling.evidence.asked().empty() ||
      is_supplied(calling, value)) {
    return std::nullopt;
  }
  Finding finding = finding_at(value.place, FindingCode::wrong_year, calling.evidence.clock());
  finding.found = days;
  finding.expected = DateRange{today, today};
  return finding;
}

}  // namespace

std::optional<Finding> check_year(const Calling& calling, const Timing& timing,
                                  const Value* value) {
  if (value == nullptr || !value->days ||
      (!calling.call.writes() && calling.asked.wants(Intent::compares))) {
    return std::nullopt;
  }
  const OnDay* term = term_years_from(calling, timing, *value);
  return term != nullptr && !is_supplied(calling, *value) && !may_be_fiscal(calling, *term)
             ? on_wrong_day(calling, timing, *value, FindingCode::wrong_year, *term)
             : check_year_of_today(calling, *value);
}

std::optional<Finding> check_day(const Calling& calling, const Timing& timing) {
  for (const OnDay* term : timing.first().days
                               ? unmet(calling, calling.asked.days, timing, meets_day)
                               : std::vector<const OnDay*>()) {
    const bool is_excused = is_only_occasion(calling, *term, timing) ||
                            may_be_fiscal(calling, *term) ||
                            (timing.is_window() && is_shared_out(calling, *term));
    const Value* value = is_excused ? nullptr : day_at_fault(calling, *term, timing);
    if (value == nullptr ||
        (value->form == Value::Form::embedded ? !is_near_miss(calling, *term, *value)
                                              : has_other_ground(calling, *term, timing, *value))) {
      continue;
    }
    const DateRange span = timing.days(&calling.zone());
    const bool is_ranged = (timing.is_window() || !term->is_one_day()) && !span.is_one_day();
    const bool is_outside = term->allowed.size() == 1 && !term->is_one_day() &&
                            !term->allowed.front().overlaps(span) &&
                            value->form != Value::Form::embedded;
    return on_wrong_day(calling, timing, *value,
                        is_outside
                            ? FindingCode::outside_window
                            : (is_ranged ? FindingCode::wrong_range : FindingCode::wrong_day),
                        *term);
  }
  return std::nullopt;
}

}  // namespace nowline::check
