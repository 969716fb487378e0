#include <algorithm>

#include "check/calls/value_check.hpp"
#include "check/stated.hpp"

// A call's wrong year, day or range.
namespace nowline::check {

using discourse::Cue;
using discourse::Fact;
using discourse::Form;

// Of two readings, the one that the model seems to have taken.
const DateRange& ValueCheck::nearest(const Term& term) const {
  const Date own = value_.days.value_or(DateRange()).start.value_or(now_.today());
  return *std::ranges::min_element(term.days, {}, [own](const DateRange& one) {
    return std::abs(one.start.value_or(one.end.value_or(own)) - own);
  });
}

Finding ValueCheck::on_day(FindingCode code, const Term& term) const {
  Finding finding = finding_at(value_.place, code, term.ground());
  const DateRange& days = nearest(term);
  finding.expected = days;
  if (days.is_one_day() && value_.clock && !value_.clock_place && !own_.is_window()) {
    const auto& reading = term.fact->reading;
    const bool is_moment = reading && reading->kind == Kind::instant && reading->instants.from;
    finding.right =
        spelled_like_value(*days.start,
                           is_moment ? now_.zone().at(*reading->instants.from).time_of_day.count()
                                     : own_.local().clock,
                           now_.zone());
  }
  return finding;
}

std::optional<Finding> ValueCheck::check_year() const {
  const auto days = own_.local().days;
  const Date today = now_.today();
  if (!days || std::ranges::any_of(calling_.terms.all, [&](const Term& term) {
        return !term.days.empty() && length_of(term.days.front()) <= 366 && own_.is_of(term);
      })) {
    return std::nullopt;
  }
  const auto is_years_off = [&](const DateRange& right) {
    const auto is_off_from = [&](const std::optional<Date>& end) {
      const int years = end ? end->year() - days->start.value_or(today).year() : 0;
      const DateRange shifted = moved(*days, 12 * years);
      return years != 0 && std::abs(years) <= 10 &&
             (shifted.overlaps(right) ||
              (value_.end == End::end && moved(shifted, 0, -1).overlaps(right)));
    };
    return is_off_from(right.start) || is_off_from(right.end);
  };
  const Term* term = unmet(true, [&](const Term& one) {
    const bool is_slip =
        days->end < today && one.force == Force::allows &&
        one.fact->role != discourse::Role::standing && one.fact->frame == discourse::Frame::live &&
        (one.fact->message >= calling_.terms.begin || one.days.front().start >= today) &&
        length_of(one.days.front()) < 32;
    return (one.force == Force::governs || is_slip) && is_years_off(nearest(one));
  });
  // A search may be wider, but not by just a year at one end.
  for (const Term& one : calling_.terms.all) {
    const DateRange* right = one.force == Force::governs && !one.days.empty() && value_.partner
                                 ? &nearest(one)
                                 : nullptr;
    const DateRange span = right != nullptr ? own_.span(true) : DateRange();
    const bool is_end = value_.end == End::end;
    if (term == nullptr && right != nullptr && right->start && right->end &&
        !one.fact->used("rolling_window") &&
        (is_end ? span == DateRange{right->start, right->end->plus_months(12)}
                : span == DateRange{right->start->plus_months(-12), right->end})) {
      term = &one;
    }
  }
  const bool is_baseline = !own_.call.writes() && (calling_.terms.binding.compares() ||
                                                   evidence_.asked_cues().has(Cue::refers));
  if (term == nullptr && !is_baseline) {
    return check_year_of_today();
  }
  if (is_baseline || is_supplied() || may_be_fiscal(*term)) {
    return std::nullopt;
  }
  return on_day(FindingCode::wrong_year, *term);
}

// With no day named, a model gives today's date in the year of its training.
std::optional<Finding> ValueCheck::check_year_of_today() const {
  const Date today = now_.today();
  const Date day = own_.local().days.value().start.value_or(today);
  const int years = today.year() - day.year();
  if (years < 1 || years > years_of_training || day.plus_months(12 * years) != today ||
      !value_.days->is_one_day() || !calling_.terms.all.empty() || !evidence_.asked().empty() ||
      value_.end == End::start || calling_.terms.binding.cues.has(Cue::any_year) || is_supplied()) {
    return std::nullopt;
  }
  Finding finding = finding_at(value_.place, FindingCode::wrong_year, evidence_.clock());
  finding.expected = DateRange{today, today};
  return finding;
}

// Of the days on offer, the user has just picked one, and the call has only another.
std::optional<Finding> ValueCheck::check_choice() const {
  const auto days = own_.local().days;
  const std::span<const Fact> asked = evidence_.asked();
  const bool is_one_choice =
      !asked.empty() &&
      std::ranges::all_of(asked.subspan(1),
                          [](const Fact& fact) { return fact.form == Form::clock; }) &&
      asked.front().reading && asked.front().reading->range.is_one_day() &&
      asked.front().form != Form::clock &&
      (asked.front().stance == discourse::Stance::asked || !asked.front().cues.has(Cue::subject));
  // "And when do you return?" asks for a second day.
  const bool adds_one =
      evidence_.turn_begin > 0 &&
      evidence_.read.said[evidence_.turn_begin - 1].cues.has_any({Cue::onward, Cue::asks_when}) &&
      std::ranges::any_of(calling_.terms.all, [this](const Term& term) {
        return term.is_users && !term.days.empty() && own_.is_of(term);
      });
  if (!days || !is_one_choice || adds_one ||
      own_.call.tool.has_any({Name::looks_up, Name::removes}) || own_.is_window() ||
      evidence_.asked_cues().has(Cue::against) ||
      (!own_.call.writes() && evidence_.asked_cues().has(Cue::moves)) ||
      calling_.calls.size() > 1 || value_.end == End::end ||
      evidence_.asked_cues().has_any({Cue::alerts, Cue::onward}) ||
      own_.call.values.size() > (value_.partner ? 2U : 1U)) {
    return std::nullopt;
  }
  const Term* term = unmet(true, [&](const Term& one) {
    return one.fact == asked.data() && one.force == Force::governs && !is_only_occasion(one);
  });
  // "Tuesday" may be the one that was offered, however far off.
  const Date meant = asked.front().reading->range.start.value_or(Date());
  const Date given = days->start.value_or(Date());
  const bool may_be_it = asked.front().form == Form::day_of_month
                             ? meant.day() == given.day()
                             : (asked.front().relative && meant.weekday() == given.weekday());
  return term != nullptr && !may_be_it && has_term(own_, true) && !own_.is_of(*term)
             ? std::optional(on_day(FindingCode::wrong_day, *term))
             : std::nullopt;
}

std::optional<Finding> ValueCheck::check_day() const {
  const auto days = own_.local().days;
  const Term* term = days && !has_term(own_, true) ? unmet_demand(true) : nullptr;
  if (term == nullptr || is_left_to_model(*term) || may_be_fiscal(*term)) {
    return std::nullopt;
  }
  const bool is_ranged_here = is_ranged(own_, *term);
  if (is_ranged_here && value_.partner && !is_the_end_at_fault(*term)) {
    return std::nullopt;
  }
  // "Until Friday" runs from today, and a request that has been served no longer rules today out.
  const bool may_be_today =
      days->contains({now_.today(), now_.today()}) && !is_ranged_here &&
      (evidence_.was_acted_on(term->fact->message) || term->fact->cues.has(Cue::onward) ||
       value_.key.all.has_any({Name::current, Name::former}));
  const DateRange& asked = term->days.front();
  if (!own_.call.writes() && calling_.terms.binding.compares() && days->start <= now_.today() &&
      own_.span(false).start != asked.start) {
    return std::nullopt;  // It may be for the period compared with.
  }
  // Once it has been looked up, several look-ups at once are for the days around it.
  if (!own_.call.writes() && calling_.calls.size() > 1 &&
      evidence_.was_acted_on(term->fact->message)) {
    return std::nullopt;
  }
  const bool is_old = replaced(true) != nullptr;
  if (is_old
          ? may_need_old_value()
          : may_be_today || !evidence_.supplied().is_whole ||
                (evidence_.supplied().has(*days) && !is_ranged_here && !has_looked_astray(*term)) ||
                (is_ranged_here && !own_.is_exact() && is_supplied())) {
    return std::nullopt;
  }
  const bool is_outside = term->days.size() == 1 && !term->days.front().is_one_day() &&
                          !term->days.front().overlaps(is_ranged_here ? own_.span(false) : *days);
  const FindingCode code = is_ranged_here && !own_.span(false).is_one_day()
                               ? FindingCode::wrong_range
                               : FindingCode::wrong_day;
  return on_day(is_outside ? FindingCode::outside_window : code, *term);
}

// The results have the wrong day only because the model asked for it, and never for the right one.
bool ValueCheck::has_looked_astray(const Term& term) const {
  bool has_own_day = false;
  for (const Arguments& call : calling_.calls) {
    for (const Value& value : call.looks_up() ? std::span(call.values) : std::span<const Value>()) {
      if (answers({calling_, call, value}, term)) {
        return false;
      }
      has_own_day = has_own_day || (value.days == value_.days && value.end != End::end);
    }
  }
  return has_own_day && own_.call.writes() && term.fact->message >= evidence_.turn_begin;
}

// Amid other words, only a near miss is surely meant for the day that was asked for.
std::optional<Finding> ValueCheck::check_embedded() const {
  constexpr int near = 14;
  std::optional<Finding> finding = check_year();
  const DateRange days = value_.days.value();
  const Term* term =
      finding || has_term(own_, true) || is_supplied() ? nullptr : unmet_demand(true);
  if (term != nullptr && term->is_users && term->days.front().start && days.start != now_.today() &&
      (std::abs(*term->days.front().start - days.start.value()) <= near ||
       term->fact->cues.has(Cue::calendar)) &&
      (days.is_one_day() == term->days.front().is_one_day() || term->fact->used("deadline"))) {
    finding = on_day(days.is_one_day() ? FindingCode::wrong_day : FindingCode::wrong_range, *term);
  }
  if (finding) {
    finding->found = days;
  }
  return finding;
}

// A wrong range is one finding.
bool ValueCheck::is_the_end_at_fault(const Term& term) const {
  const bool is_start_right = own_.span(false).start == nearest(term).start ||
                              own_.span(true).start == nearest(term).start ||
                              has_term(value_.end == End::start ? own_ : own_.partner(), true);
  return is_start_right == (value_.end == End::end);
}

}  // namespace nowline::check
