#include <algorithm>

#include <fmt/format.h>

#include "check/calls/value_check.hpp"
#include "check/stated.hpp"

namespace nowline::check {

using discourse::Cue;
using discourse::Fact;
using discourse::Form;

std::optional<Finding> ValueCheck::run() const {
  if (value_.is_impossible) {
    const bool was_said = std::ranges::any_of(
        evidence_.asked(), [this](const Fact& fact) { return fact.text == value_.place.text; });
    return (was_said && !own_.call.writes()) || is_wanted_faulty()
               ? std::nullopt
               : std::optional(finding_at(value_.place, FindingCode::impossible_date, {}));
  }
  if (value_.form == Value::Form::embedded) {
    return check_embedded();
  }
  for (const auto step :
       {&ValueCheck::check_unit, &ValueCheck::check_year, &ValueCheck::check_zone,
        &ValueCheck::check_day, &ValueCheck::check_choice, &ValueCheck::check_clock,
        &ValueCheck::check_order, &ValueCheck::check_stay, &ValueCheck::check_stretch,
        &ValueCheck::check_length, &ValueCheck::check_length_from_now, &ValueCheck::check_past}) {
    if (std::optional<Finding> finding = (this->*step)()) {
      finding->found = own_.local().days;
      return finding;
    }
  }
  return std::nullopt;
}

// "Test that it rejects invalid dates."
bool ValueCheck::is_wanted_faulty() const {
  const discourse::Names said = calling_.terms.binding.names;
  return said.has(Name::refuses) && said.has_any({Name::calendar, Name::range}) &&
         calling_.terms.binding.facts.empty();
}

bool ValueCheck::spans(const Argument& one, const Term& term) const {
  const Fact& fact = *term.fact;
  if (!one.value.days || term.days.empty()) {
    return false;
  }
  const std::vector<View> views = one.views(term);
  const bool may_be_as_written =
      std::ranges::any_of(views, [&](const View& view) { return view.clock == one.value.clock; });
  return std::ranges::any_of(term.days, [&](const DateRange& window) {
    const auto fits = [&](const DateRange& span) {
      // One end of a stay is the day after its last night, or the last day itself.
      const bool is_exact = span.start == window.start && window.end && span.end >= window.end &&
                            span.end <= *window.end + (one.value.key.all.has(Name::stay) ? 0 : 1);
      if (one.is_exact() && !(fact.cues.has(Cue::against) && window.is_one_day()) &&
          !(length_of(span) <= 1 && !window.is_one_day())) {
        return is_exactly(span, one.leeway(), window, fact, now_.today());
      }
      const bool is_spelled_out = fact.reading && fact.reading->grain == Grain::day &&
                                  !window.is_one_day() && window.start && window.end &&
                                  !fact.used("deadline") && !fact.used("rolling_window") &&
                                  fact.form != Form::offset;
      const bool is_inside =
          window.contains(span) &&
          ((length_of(span) <= 1 && !(is_spelled_out && one.value.key.all.has(Name::stay))) ||
           (!one.is_window() && !is_spelled_out) || length_of(window) > 3660);
      // "Not in the last 90 days" is all before them.
      if (!span.start && span.end && window.start && std::abs(*span.end - *window.start) <= 2) {
        return true;
      }
      // A half-open range's end, with the sign of a closed one.
      if (one.value.is_in_query() && span.start == window.start && window.end &&
          span.end == *window.end + 1 && !one.value.clock && *window.end < now_.today() &&
          !fact.used("rolling_window")) {
        return false;
      }
      return is_exact || is_inside ||
             (one.is_window() && covers(span, window, fact, now_.today())) ||
             (!one.is_window() && !is_spelled_out && fact.reading &&
              fact.reading->grain > Grain::day && covers(span, window, fact, now_.today()));
    };
    return fits(one.span(false)) || (may_be_as_written && fits(one.span(true)));
  });
}

bool ValueCheck::is_ranged(const Argument& one, const Term& term) const {
  const bool is_long = !term.days.empty() && !term.days.front().is_one_day();
  return one.value.end != End::neither && (one.is_window() || (one.value.partner && is_long));
}

// Whether the hours that a search runs over hold the time of day.
bool ValueCheck::brackets(const Argument& one, const Term& term) {
  const View start = (one.value.partner && one.value.end == End::end ? one.partner() : one).local();
  const View end = (one.value.partner && one.value.end == End::start ? one.partner() : one).local();
  return !one.value.partner || start.days != end.days || !start.clock || !end.clock ||
         std::ranges::any_of(term.clocks, [&](std::pair<int, int> span) {
           constexpr int slack = 180;
           const bool is_bounded =
               span.first > 0 && span.second < whole_day && !term.fact->used("day_part");
           return is_bounded
                      ? *start.clock <= span.first + slack && *end.clock >= span.second - slack
                      : *start.clock <= span.second && *end.clock >= span.first;
         });
}

bool ValueCheck::answers(const Argument& one, const Term& term) const {
  if (!is_ranged(one, term)) {
    // "From 10 to 11" is not met by an hour that begins at 11.
    const bool is_stretch = !term.clocks.empty() && term.clocks.front().first > 0 &&
                            term.clocks.front().second < whole_day &&
                            term.clocks.front().first != term.clocks.front().second &&
                            !term.fact->used("day_part");
    return one.is_of(term) && (!is_stretch || !one.value.partner || !one.partner().value.clock ||
                               one.partner().is_of(term));
  }
  return term.days.empty()
             ? (one.is_of(term) && (!one.value.partner || one.partner().is_of(term) ||
                                    term.clocks.front().first == term.clocks.front().second)) ||
                   brackets(one, term)
             : spans(one, term);
}

bool ValueCheck::has_term(const Argument& one, bool of_days) const {
  return std::ranges::any_of(calling_.terms.all, [&](const Term& term) {
    return term.days.empty() != of_days && term.force != Force::replaced &&
           !is_mere_setting(term) &&
           !((calling_.terms.binding.is_foreign(*term.fact) || is_outranked(term)) &&
             (one.value.end != End::end || one.is_exact()) &&
             one.call.values.size() <= (one.value.partner ? 2U : 1U)) &&
           (term.fact->form != Form::vague || term.fact->message >= evidence_.turn_begin) &&
           (answers(one, term) ||
            (term.days.size() == 1 && term.days[0].is_one_day() && one.is_of(term) &&
             !(one.is_exact() && term.force == Force::governs &&
               !term.fact->cues.has(Cue::against) && is_only_day(term))));
  });
}

// "After 5pm" names no day, nor does the assistant's "by December 31". What a new time is counted
// from is not that time.
bool ValueCheck::is_mere_setting(const Term& term) const {
  const Fact& fact = *term.fact;
  if (!term.days.empty() && term.force == Force::allows &&
      (fact.form == Form::clock
           ? !term.days.front().end
           : !term.is_users && fact.used("deadline") &&
                 own_.local().days.value_or(DateRange()).end != term.days.front().end)) {
    return true;
  }
  return own_.call.writes() && own_.call.values.size() == 1 && !term.clocks.empty() &&
         fact.reading && std::ranges::any_of(calling_.terms.all, [&](const Term& other) {
           return other.force == Force::governs && other.is_users && other.fact->distance &&
                  other.fact->message > fact.message && other.fact->footing.earlier &&
                  other.fact->footing.earlier->instants.from == fact.reading->instants.from;
         });
}

// A time of an earlier request explains nothing in a call that does just what is asked now.
bool ValueCheck::is_outranked(const Term& term) const {
  const Terms& terms = calling_.terms;
  return term.fact->message < terms.begin && own_.call.writes() &&
         !terms.binding.cues.has_any({Cue::refers, Cue::pronoun, Cue::moves}) &&
         std::ranges::any_of(
             terms.all,
             [&](const Term& other) {
               return other.force == Force::governs && other.is_users &&
                      other.days.empty() == term.days.empty() &&
                      other.fact->stance == discourse::Stance::asked &&
                      !other.fact->is_reminded_of && other.fact->form != Form::clock &&
                      terms.binding.fit_of(*other.fact) > terms.binding.fit_of(*term.fact);
             });
}

bool ValueCheck::is_only_day(const Term& term) const {
  return std::ranges::none_of(calling_.terms.all, [&](const Term& other) {
    return other.force == Force::governs && !other.days.empty() && other.days != term.days &&
           other.fact->message >= calling_.terms.begin &&
           calling_.terms.binding.serves(*other.fact);
  });
}

// The end of a meeting that falls at "3pm" does not make it a meeting at 3pm.
bool ValueCheck::meets(const Argument& one, const Term& term) const {
  const bool is_mere_end = one.value.end == End::end && one.value.partner &&
                           !is_ranged(one, term) && !term.fact->cues.has(Cue::onward) &&
                           !term.fact->used("deadline");
  return answers(one, term) &&
         (!is_mere_end || std::ranges::any_of(calling_.terms.all, [&](const Term& other) {
           return other.days.empty() == term.days.empty() && answers(one.partner(), other);
         }));
}

// Several calls may each take a part of a window.
bool ValueCheck::is_shared_out(const Term& term) const {
  if (term.days.empty() || term.days.front().is_one_day() || calling_.calls.size() < 2) {
    return false;
  }
  DateRange all;
  for (const Arguments& call : calling_.calls) {
    for (const Value& value : call.values) {
      const DateRange span =
          value.partner && value.days && (call.name == own_.call.name || !own_.is_exact())
              ? Argument(calling_, call, value).span(false)
              : DateRange();
      if (span.start && span.end && term.days.front().contains({span.start, span.start})) {
        all = {std::min(all.start.value_or(*span.start), *span.start), std::max(all.end, span.end)};
      }
    }
  }
  return all.start && covers(all, term.days.front(), *term.fact, now_.today());
}

bool ValueCheck::is_met(const Term& term) const {
  std::optional<bool>& known = calling_.is_met[&term - calling_.terms.all.data()];
  known = known ? *known : is_met_by_one(term);
  return *known || (own_.is_window() && is_shared_out(term));
}

bool ValueCheck::is_met_by_one(const Term& term) const {
  for (const Term& other : calling_.terms.all) {
    const bool is_alike =
        &other == &term || (other.group == term.group && other.force != Force::replaced &&
                            other.days.empty() == term.days.empty());
    for (const Arguments& call :
         is_alike ? std::span(calling_.calls) : std::span<const Arguments>()) {
      // To have looked at the right day is not to have booked it, or added it up.
      const bool may_meet = call.name == own_.call.name ||
                            (!own_.is_exact() && !(own_.call.writes() && call.looks_up()));
      if (may_meet && std::ranges::any_of(call.values, [&](const Value& value) {
            return meets({calling_, call, value}, other);
          })) {
        return true;
      }
    }
  }
  return false;
}

// Once a request has been served, its times bind only calls like those that served it.
bool ValueCheck::is_same_business(const Term& term) const {
  const std::string_view path = value_.place.path;
  const std::string key = fmt::format("\"{}\"", path.substr(path.find_last_of('.') + 1));
  const std::span<const Call> earlier = evidence_.earlier_calls;
  return !evidence_.was_acted_on(term.fact->message) ||
         std::ranges::any_of(earlier.last(std::min<std::size_t>(earlier.size(), 16)),
                             [&](const Call& call) {
                               return call.tool == own_.call.name ||
                                      call.arguments.find(key) != std::string_view::npos;
                             });
}

// What has gone does not date something to come, and "deploy it today" says only when to act.
bool ValueCheck::is_only_occasion(const Term& term) const {
  const Fact& fact = *term.fact;
  const DateRange today{now_.today(), now_.today()};
  const std::vector<DateRange> days = ranges_of(fact);
  const bool has_gone = !days.empty() && days.front().end && days.front().end < today.start;
  const bool is_when_to_act = days == std::vector{today} && fact.clocks.empty() &&
                              fact.form == Form::deictic &&
                              fact.cues.has_any({Cue::happens, Cue::moves}) &&
                              !fact.cues.has_any({Cue::plans, Cue::agenda, Cue::record, Cue::wish,
                                                  Cue::requests, Cue::embeds, Cue::subject});
  // A day off, it is more likely the date in UTC.
  const bool is_far = value_.days && !value_.days->overlaps({now_.today() - 1, now_.today() + 1});
  return (is_when_to_act && is_far) ||
         (has_gone && !own_.is_window() && value_.days && value_.days->start > today.start);
}

// An end that nobody named follows from its start.
bool ValueCheck::is_left_to_model(const Term& term) const {
  return value_.end == End::end && value_.partner && !is_ranged(own_, term) &&
         !term.fact->cues.has(Cue::onward) && !has_term(own_.partner(), !term.days.empty());
}

// To move something, a model may have to look it up or cancel it first.
bool ValueCheck::may_need_old_value() const {
  return own_.call.tool.has(Name::removes) ||
         (!own_.call.writes() && evidence_.asked_cues().has(Cue::moves) &&
          !value_.key.all.has(Name::stay));
}

bool ValueCheck::may_be_fiscal(const Term& term) const {
  return length_of(term.days.front()) >= 89 &&
         (calling_.terms.binding.cues.has(Cue::fiscal) || evidence_.supplied().is_fiscal);
}

bool ValueCheck::is_supplied() const {
  const Supplied& supplied = evidence_.supplied();
  const auto instant = value_.instant(now_.zone());
  return !supplied.is_whole ||
         (instant ? supplied.instants.contains(std::chrono::floor<std::chrono::minutes>(*instant))
                  : value_.days && supplied.has(*value_.days));
}

}  // namespace nowline::check
