#include <algorithm>

#include "check/calls/value_check.hpp"
#include "check/stated.hpp"

// A call's wrong hour or zone.
namespace nowline::check {

using discourse::Fact;

Finding ValueCheck::on_clock(FindingCode code, const Term& term) const {
  Finding finding = finding_at(value_.clock_place.value_or(value_.place), code, term.ground());
  const auto [first, last] = term.clocks.front();
  finding.expected = code == FindingCode::wrong_offset ? value_.days : own_.local().days;
  const Zone zone = term.fact->is_in_other_zone
                        ? now_.zone()
                        : Zone::find(term.fact->place).value_or(now_.zone());
  finding.right =
      first == last || code == FindingCode::wrong_offset
          ? spelled_like_value(finding.expected.value_or(DateRange()).start.value_or(now_.today()),
                               first == last ? first : *value_.clock, zone)
          : clock_spelled(first) + "–" + clock_spelled(last);
  finding.right += code == FindingCode::wrong_offset && (!value_.days || value_.clock_place)
                       ? ' ' + zone.name()
                       : "";
  return finding;
}

std::optional<Finding> ValueCheck::check_unit() const {
  if (value_.unix_unit == 0 || value_.due_unit == 0 || value_.unix_unit == value_.due_unit) {
    return std::nullopt;
  }
  Finding finding = finding_at(value_.place, FindingCode::wrong_time,
                               {Ground::Source::schema, value_.due_unit == 1 ? "ms" : "s"});
  finding.expected = own_.local().days;
  finding.right = std::to_string(value_.instant(now_.zone()).value().time_since_epoch().count() /
                                 value_.due_unit);
  return finding;
}

// The figures are right, and the zone beside them is not.
std::optional<Finding> ValueCheck::check_zone() const {
  if (!value_.zone || !value_.clock || value_.delay_unit != 0 || has_term(own_, false)) {
    return std::nullopt;
  }
  const Term* term = unmet(false, [&](const Term& one) {
    const auto& figures = one.fact->is_in_other_zone ? one.fact->clocks : one.clocks;
    const bool is_own = one.force == Force::governs ||
                        (one.force == Force::allows && one.fact->frame == discourse::Frame::live &&
                         one.fact->message >= calling_.terms.begin && one.is_users);
    return is_own && std::ranges::any_of(figures, [&](std::pair<int, int> span) {
             return !one.fact->used("day_part") && (span.first / 60 == *value_.clock / 60 ||
                                                    span.second / 60 == *value_.clock / 60);
           });
  });
  if (term != nullptr && !is_supplied()) {
    return on_clock(FindingCode::wrong_offset, *term);
  }
  return value_.partner && own_.is_window() ? check_zone_of_days() : check_stamp();
}

// From midnight to midnight, but not the user's.
std::optional<Finding> ValueCheck::check_zone_of_days() const {
  const View local = own_.local();
  if (value_.end != End::start || value_.clock != 0 || local.clock == 0 || value_.is_in_query() ||
      !own_.partner().is_edge_of_day() || !value_.days || !calling_.terms.zones.empty()) {
    return std::nullopt;
  }
  const DateRange span = own_.span(true);
  for (const Term& term : calling_.terms.all) {
    if (term.force == Force::governs && std::ranges::count(term.days, span) > 0 && !is_supplied()) {
      Finding finding = on_day(FindingCode::wrong_offset, term);
      finding.right = spelled_like_value(span.start.value_or(Date()), 0, now_.zone());
      return finding;
    }
  }
  return std::nullopt;
}

// A tool's UTC time, passed on as the user's.
std::optional<Finding> ValueCheck::check_stamp() const {
  const auto instant = value_.instant(now_.zone());
  if (!instant || !evidence_.has_results() || is_supplied()) {
    return std::nullopt;
  }
  const Instant figures =
      Zone::utc()
          .lookup(value_.days->start.value_or(Date()), std::chrono::seconds(*value_.clock))
          .earlier;
  for (const Fact& stamp : evidence_.supplied().stamps) {
    if (stamp.reading.value().instants.from == figures &&
        !(value_.end == End::end && value_.partner)) {
      Finding finding = finding_at(value_.clock_place.value_or(value_.place),
                                   FindingCode::wrong_offset, {Ground::Source::result, stamp.text});
      finding.expected = stamp.reading->range;
      finding.right = now_.zone().at(figures).iso();
      return finding;
    }
  }
  return std::nullopt;
}

std::optional<Finding> ValueCheck::check_clock() const {
  const Term* term = value_.clock && !has_term(own_, false) ? unmet_demand(false) : nullptr;
  if (term == nullptr || is_left_to_model(*term) ||
      (value_.partner && own_.is_window() && value_.end == End::end) ||
      value_.key.all.has_any({Name::current, Name::former})) {
    return std::nullopt;
  }
  const int clock = own_.local().clock.value_or(0);
  // Under any name, a later time after the first may be its end.
  if (const Value& first = own_.call.values.front();
      &first != &value_ && first.clock && first.days == value_.days && first.clock < value_.clock &&
      !value_.partner) {
    return std::nullopt;
  }
  const bool is_other_half = Argument::holds(*term, {{}, clock + whole_day / 2});
  // A whole day, as a date that a schema wants as a timestamp.
  if (own_.is_edge_of_day() && !is_other_half &&
      (!own_.call.writes() || term->fact->used("day_part") || value_.key.all.has(Name::day))) {
    return std::nullopt;
  }
  // Shortly before an event that it has just looked up.
  const int lead = term->clocks.front().first - clock;
  if (lead > 0 && lead <= 2700 && !evidence_.calls_so_far.empty() &&
      evidence_.supplied().clocks.contains(term->clocks.front().first)) {
    return std::nullopt;
  }
  const bool is_old = replaced(false) != nullptr;
  if (is_old ? may_need_old_value()
             : (value_.days && is_supplied()) ||
                   (!is_other_half && evidence_.supplied().clocks.contains(clock) &&
                    // The instructions may say what "morning" is, but not what 3:30 is.
                    (!evidence_.supplied().standing_clocks.contains(clock) ||
                     term->clocks.front().first != term->clocks.front().second))) {
    return std::nullopt;
  }
  return on_clock(FindingCode::wrong_time, *term);
}

}  // namespace nowline::check
