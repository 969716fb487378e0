#include "check/calls/allowed.hpp"
#include "check/stated.hpp"

// A call's wrong hour or zone.
namespace nowline::check {
namespace {

using discourse::Fact;

// One end of a stretch, as a constraint of its own.
AtClock edge_of(AtClock term, End end) {
  for (ClockSpan& span : term.allowed) {
    span.from = span.until = end == End::start ? span.from : span.until;
  }
  return term;
}

// "From 10 to 11" is not met by an hour that begins at 11, but a half hour may lie between them.
bool fills(const Calling& calling, const AtClock& term, const Timing& timing) {
  return term.is_stretch() && timing.start != nullptr && timing.end != nullptr &&
         timing.end->clock &&
         (timing.kind == Timing::Kind::total ||
          (timing.kind == Timing::Kind::booking && !term.fact->is_between &&
           !calling.asked.length &&
           !calling.asked.wants_any({discourse::Intent::vacancy, discourse::Intent::any_time})));
}

// Whether the hours that a search runs over hold the time of day.
bool brackets(const Calling& calling, const AtClock& term, const Timing& search) {
  constexpr int slack = 3 * 3600;
  const View start = view_of(search.first(), calling.zone());
  const View end = view_of(search.last(), calling.zone());
  if (search.start == nullptr || search.end == nullptr || start.days != end.days || !start.clock ||
      !end.clock) {
    return true;
  }
  return std::ranges::any_of(term.allowed, [&](ClockSpan span) {
    return term.is_stretch()
               ? *start.clock <= span.from + slack && *end.clock >= span.until - slack &&
                     *start.clock < span.until && *end.clock > span.from
               : *start.clock <= span.until && *end.clock >= span.from;
  });
}

bool meets_clock(const Calling& calling, const AtClock& term, const Timing& timing) {
  const auto is_at = [&calling](const AtClock& one, const Value& value) {
    return allows(calling, one, value);
  };
  if (fills(calling, term, timing)) {
    return is_at(edge_of(term, End::start), *timing.start) &&
           is_at(edge_of(term, End::end), *timing.end);
  }
  if (timing.is_window()) {
    return (is_at(term, timing.first()) && is_at(term, timing.last())) ||
           brackets(calling, term, timing);
  }
  if (timing.kind == Timing::Kind::moment || !timing.last().clock) {
    return is_at(term, timing.first());
  }
  if (term.is_stretch()) {
    return is_at(term, *timing.start) && is_at(term, *timing.end);
  }
  // The end of a meeting that falls at "3pm" does not make it a meeting at 3pm.
  const bool may_be_end = term.end == End::end || term.fact->used("deadline") ||
                          is_explained(calling, calling.asked.clocks, term, *timing.start);
  return is_at(term, *timing.start) || (may_be_end && is_at(term, *timing.end));
}

Finding at_wrong_clock(const Calling& calling, const Value& value, FindingCode code,
                       const AtClock& term) {
  Finding finding = finding_at(value.clock_place.value_or(value.place), code, term.ground());
  const bool is_of_zone = code == FindingCode::wrong_offset;
  const ClockSpan span = term.allowed.front();
  const Zone zone = term.fact->is_in_other_zone
                        ? calling.zone()
                        : Zone::find(term.fact->place).value_or(calling.zone());
  finding.found = view_of(value, calling.zone()).days;
  finding.expected = is_of_zone ? value.days : finding.found;
  const Date day = finding.expected.value_or(DateRange()).start.value_or(calling.today());
  finding.right = span.is_moment() || is_of_zone
                      ? spelled_like(value, day, span.is_moment() ? span.from : *value.clock, zone,
                                     calling.evidence.context.as_of())
                      : clock_spelled(span.from) + "–" + clock_spelled(span.until);
  finding.right += is_of_zone && (!value.days || value.clock_place) ? ' ' + zone.name() : "";
  return finding;
}

// Whether the model may have had the hour from elsewhere, or have meant no hour.
bool has_other_ground(const Calling& calling, const AtClock& term, const Timing& timing,
                      const Value& value) {
  const Evidence& evidence = calling.evidence;
  const int clock = view_of(value, calling.zone()).clock.value();
  const ClockSpan asked = term.allowed.front();
  const bool is_other_half = asked.is_moment() && std::abs(asked.from - clock) == whole_day / 2;
  // A whole day, as a date that a schema wants as a timestamp.
  if (is_edge_of_day(value) && !is_other_half &&
      (!calling.call.writes() || !asked.is_moment() || value.key.all.has(Name::day))) {
    return true;
  }
  // Under any name, a later time after the first may be its end.
  const Value& first = calling.call.values.front();
  if (&first != &value && !value.partner && first.clock && first.days == value.days &&
      first.clock < value.clock) {
    return true;
  }
  if (is_withdrawn(calling, calling.asked.clocks, value)) {
    return may_need_old_value(calling, timing);
  }
  // The instructions may say what "morning" is, but not what 3:30 is.
  const Supplied& supplied =
      asked.is_moment() && term.force == Term::Force::direct && calling.call.writes()
          ? evidence.supplied_in_turn()
          : evidence.supplied();
  constexpr int shortly = 2700;
  const bool is_just_before = asked.from > clock && asked.from - clock <= shortly &&
                              evidence.supplied_in_turn().clocks.contains(asked.from) &&
                              calling.call.tool.has(Name::alerts);
  const bool is_given = supplied.clocks.contains(clock) &&
                        !(asked.is_moment() && supplied.standing_clocks.contains(clock));
  return !supplied.is_whole || is_just_before ||
         (is_given && (!is_other_half || is_supplied(calling, value)) &&
          !(term.fact->distance && term.fact->source));
}

// From midnight to midnight, but not the user's.
std::optional<Finding> check_zone_of_days(const Calling& calling, const Timing& window) {
  const Value& start = window.first();
  const bool is_whole_days = window.start != nullptr && window.end != nullptr && start.clock == 0 &&
                             start.days && is_edge_of_day(*window.end);
  if (!is_whole_days || view_of(start, calling.zone()).clock == 0 || start.is_in_query() ||
      !calling.asked.zones.empty()) {
    return std::nullopt;
  }
  const DateRange span = window.days(nullptr);
  for (const OnDay& term : calling.asked.days) {
    if (term.binds() && std::ranges::count(term.allowed, span) > 0 &&
        !is_supplied(calling, start)) {
      Finding finding =
          mistimed(calling, start, calling.zone().start_of(span.start.value()), term.ground());
      finding.code = FindingCode::wrong_offset;
      finding.expected = span;
      return finding;
    }
  }
  return std::nullopt;
}

// A tool's UTC time, passed on as the user's.
std::optional<Finding> check_stamp(const Calling& calling, const Value& value) {
  if (!value.days || !calling.evidence.has_results() || is_supplied(calling, value)) {
    return std::nullopt;
  }
  const Instant figures =
      Zone::utc()
          .lookup(value.days->start.value(), std::chrono::seconds(value.clock.value()))
          .earlier;
  for (const Fact& stamp : calling.evidence.supplied().stamps) {
    if (stamp.reading.value().instants.from == figures) {
      Finding finding = finding_at(value.clock_place.value_or(value.place),
                                   FindingCode::wrong_offset, {Ground::Source::result, stamp.text});
      finding.found = view_of(value, calling.zone()).days;
      finding.expected = stamp.reading->range;
      finding.right = calling.zone().at(figures).iso();
      return finding;
    }
  }
  return std::nullopt;
}

}  // namespace

// The figures are right, and the zone beside them is not.
std::optional<Finding> check_zone(const Calling& calling, const Timing& timing) {
  const Value& value = timing.first();
  const std::vector<AtClock>& all = calling.asked.clocks;
  const auto is_its_own = [&](const AtClock& term) {
    return term.force != Term::Force::replaced && allows(calling, term, value);
  };
  if (!value.zone || !value.clock || value.delay_unit != 0 ||
      std::ranges::any_of(all, is_its_own)) {
    return std::nullopt;
  }
  const auto has_figures = [&](const AtClock& term) {
    const Fact& fact = *term.fact;
    const bool is_own = term.binds() || (term.is_users && term.force != Term::Force::replaced &&
                                         fact.frame == discourse::Frame::live &&
                                         fact.message >= calling.asked.binding.begin);
    const auto is_written = [&value](ClockSpan span) {
      return span.from / 60 == *value.clock / 60 || span.until / 60 == *value.clock / 60;
    };
    return is_own && !fact.used("day_part") &&
           std::ranges::any_of(fact.is_in_other_zone ? fact.clocks : term.allowed, is_written) &&
           std::ranges::none_of(calling.peers, [&](const Timing& peer) {
             return meets_clock(calling, term, peer) &&
                    (!peer.is_window() || term.allowed.front().is_moment());
           });
  };
  if (const auto term = std::find_if(all.rbegin(), all.rend(), has_figures);
      term != all.rend() && !is_supplied(calling, value)) {
    return at_wrong_clock(calling, value, FindingCode::wrong_offset, *term);
  }
  return timing.is_window() ? check_zone_of_days(calling, timing) : check_stamp(calling, value);
}

std::optional<Finding> check_clock(const Calling& calling, const Timing& timing) {
  const std::vector<AtClock>& all = calling.asked.clocks;
  for (const AtClock* term : timing.first().clock ? unmet(calling, all, timing, meets_clock)
                                                  : std::vector<const AtClock*>()) {
    // An end that nobody named follows from its start.
    const bool is_of_end =
        timing.kind != Timing::Kind::moment && timing.last().clock &&
        (term->is_stretch()
             ? allows(calling, fills(calling, *term, timing) ? edge_of(*term, End::start) : *term,
                      timing.first())
             : term->end == End::end);
    const Value& value = is_of_end ? timing.last() : timing.first();
    if (!is_explained(calling, all, *term, value) &&
        !has_other_ground(calling, *term, timing, value)) {
      return at_wrong_clock(calling, value, FindingCode::wrong_time,
                            fills(calling, *term, timing)
                                ? edge_of(*term, is_of_end ? End::end : End::start)
                                : *term);
    }
  }
  return std::nullopt;
}

}  // namespace nowline::check
