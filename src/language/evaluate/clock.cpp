#include <algorithm>

#include <fmt/format.h>

#include "language/evaluate/evaluator.hpp"
#include "text/text.hpp"

namespace nowline::language {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using std::chrono::seconds;
using Form = ClockTime::Form;

struct Hours {
  int from;
  int until;
};

Hours hours_of(DayPart part) {
  static constexpr std::array<Hours, 9> table = {
      {{0, 24}, {0, 6}, {5, 8}, {6, 12}, {11, 14}, {12, 18}, {17, 19}, {18, 24}, {18, 24}}};
  return table.at(static_cast<std::size_t>(part));
}

// The hour from the start of the day, past 24 for the small hours of its night.
int hour_in_part(int hour, DayPart part) {
  switch (part) {
    case DayPart::small_hours:
      return hour % 12;
    case DayPart::dawn:
    case DayPart::morning:
      return hour;
    case DayPart::midday:
      return hour <= 3 ? hour + 12 : hour;
    case DayPart::afternoon:
    case DayPart::dusk:
      return hour % 12 + 12;
    default:
      return hour % 12 < (part == DayPart::night ? 6 : 4) ? hour % 12 + 24 : hour + 12;
  }
}

std::optional<std::string> fault_of(const ClockTime& clock) {
  const bool past_day =
      clock.hour > 24 ||
      (clock.hour == 24 && (clock.minute > 0 || clock.second > 0) && clock.form != Form::midnight);
  if (past_day || clock.minute > 59 || clock.second > 59) {
    return fmt::format("A day has no {:02}:{:02}.", clock.hour, std::abs(clock.minute));
  }
  if (clock.meridiem == Meridiem::am && clock.hour > 12) {
    return fmt::format("There is no {} am.", clock.hour);
  }
  return std::nullopt;
}

// Each instant at which the zone's clocks show a time, which may be on a neighbouring day.
Outcome instants_at(Date day, seconds time, const ClockTime& clock, const Zone& zone,
                    const Zone& own) {
  const ZoneLookup found = zone.lookup(day, time);
  const auto name = [&] {
    const auto days = std::chrono::floor<std::chrono::days>(time);
    return fmt::format("{} on {}", LocalTime{.time_of_day = time - days}.clock().substr(0, 5),
                       (day + static_cast<int>(days.count())).iso());
  };
  // The end of a day exists even where the next one begins at 01:00.
  if (found.kind == ZoneLookup::Kind::skipped && time != hours(24)) {
    return Outcome::invalid(
        fmt::format("There is no {} in {}: the clocks go from {} to {}.", name(), zone.name(),
                    zone.at(found.earlier - seconds(1)).offset(), zone.at(found.earlier).offset()));
  }

  const auto at = [&](Instant instant) {
    return Outcome::of(Extent::of_instant(instant + std::chrono::milliseconds(clock.millisecond),
                                          clock.has_seconds ? Unit::second : Unit::minute, own));
  };
  Outcome outcome = at(found.earlier);
  if (found.kind == ZoneLookup::Kind::repeated) {
    outcome.merge(
        at(found.later),
        fmt::format("{} comes twice in {}, at {} and then at {}. Give the offset.", name(),
                    zone.name(), zone.at(found.earlier).offset(), zone.at(found.later).offset()));
  }
  return outcome;
}

}  // namespace

// The times since midnight that a clock time could be, the likelier first.
std::vector<seconds> Evaluator::readings_of(const ClockTime& clock, DayPart part, Date day) {
  const auto at = [&clock](int hour) -> seconds {
    return hours(hour) + minutes(clock.minute) + seconds(clock.second);
  };
  const bool of_night = part == DayPart::evening || part == DayPart::night;
  if (clock.form == Form::same_as_now) {
    return {std::chrono::floor<minutes>(context_.zone().at(now()).time_of_day)};
  }
  if (clock.form == Form::midnight) {
    return of_night ? std::vector{at(24)} : std::vector{at(24), at(0)};
  }

  int hour = clock.hour;
  if (clock.meridiem == Meridiem::pm) {
    return {at(hour > 12 ? hour : hour % 12 + 12)};
  }
  if (clock.meridiem == Meridiem::am) {
    hour = hour % 12 + (of_night && hour % 12 < 6 ? 24 : 0);
  } else if (hour <= 12 && part != DayPart::none) {
    hour = hour_in_part(hour, part);
  } else if (hour <= 12 && clock.form != Form::twenty_four_hour) {
    // Few things are set for the small hours, so a written 3:30 may well be the afternoon's.
    if (clock.form == Form::either && hour >= 8 && follow(Convention::clock_24h)) {
      return {at(hour)};
    }
    return hour % 12 < 7 ? std::vector{at(hour % 12 + 12), at(hour % 12)}
                         : std::vector{at(hour), at(hour + 12)};
  }

  // Said in the small hours, "tonight at 2" is of the night that is still running.
  const bool still_tonight =
      hour > 24 && day == context_.today() && context_.local().time_of_day < at(hour - 24);
  return {at(still_tonight && follow(Convention::day_part) ? hour - 24 : hour)};
}

Outcome Evaluator::time_on(Date day, const TimeOfDay& time, const Zone& zone) {
  const Zone& own = context_.zone();
  const auto instant_at = [&](seconds since_midnight) {
    return zone.lookup(day, since_midnight).earlier;
  };
  if (!time.clock) {
    trace_.add(Convention::day_part);
    const Hours part = hours_of(time.part);
    return Outcome::of(Extent::of_instants(instant_at(hours(part.from)),
                                           instant_at(hours(part.until)), Unit::hour, own));
  }

  const ClockTime& clock = *time.clock;
  std::vector<seconds> starts = readings_of(clock, time.part, day);
  const bool half_unstated = clock.meridiem == Meridiem::none && time.part == DayPart::none &&
                             clock.form <= Form::either && clock.hour <= 12;
  if (half_unstated && time.clock_end && time.clock_end->meridiem != Meridiem::none) {
    // In "3–5pm" and "9 to 5pm", the start is the last such time before the end.
    const seconds until = readings_of(*time.clock_end, DayPart::none, day).front();
    const seconds morning = hours(clock.hour % 12) + minutes(clock.minute);
    starts = {morning + hours(12) < until || morning >= until ? morning + hours(12) : morning};
  }

  if (half_unstated && time.clock_end && clock.hour >= 7 && time.clock_end->hour < clock.hour) {
    starts.resize(1);  // "9 to 6" runs across noon.
  }
  if (starts.size() > 1 && clock.form != Form::midnight && zone.name() == own.name()) {
    // The day is certain even if its half is not.
    Extent whole_day = Extent::of(day);
    std::ranges::transform(starts, std::back_inserter(whole_day.possible_times), instant_at);
    return Outcome::of(whole_day);
  }

  Outcome outcome = time_from(day, starts.front(), time, zone);
  if (starts.size() > 1) {
    outcome.merge(time_from(day, starts.back(), time, zone),
                  clock.form == Form::midnight
                      ? "Midnight both begins and ends a day. Write 00:00 or 24:00."
                      : "It does not say am or pm.");
  }
  return outcome;
}

// The instant `start` after midnight, or the range that it begins or bounds.
Outcome Evaluator::time_from(Date day, seconds start, const TimeOfDay& time, const Zone& zone) {
  const Zone& own = context_.zone();
  return instants_at(day, start, time.clock.value_or(ClockTime()), zone, own)
      .then([&](const Extent& found) {
        const Instant from = found.from.value_or(Instant());
        if (time.bound == Bound::since || time.bound == Bound::after) {
          return Outcome::of(
              Extent::of_instants(from, std::max(from, zone.start_of(day + 1)), Unit::minute, own));
        }
        if (time.bound) {
          return Outcome::of(
              Extent::of_instants(std::min(from, zone.start_of(day)), from, Unit::minute, own));
        }
        if (!time.clock_end) {
          return Outcome::of(found);
        }

        // The end is the first such time after the start.
        const ClockTime& end = *time.clock_end;
        const bool half_known = end.meridiem != Meridiem::none || end.part != DayPart::none ||
                                end.form >= Form::twenty_four_hour;
        const seconds stated = half_known ? readings_of(end, end.part, day).front()
                                          : hours(end.hour) + minutes(end.minute);
        const seconds step = hours(half_known ? 24 : 12);
        const seconds until = start + step - ((start - stated) % step + step) % step;
        return instants_at(day, until, end, zone, own).then([&](const Extent& last) {
          return Outcome::of(Extent::of_instants(from, std::max(from, last.from.value_or(from)),
                                                 Unit::minute, own));
        });
      });
}

Outcome Evaluator::read(const node::Timed& node, Frame frame) {
  TimeOfDay time = node.time;
  for (const auto& clock : {time.clock, time.clock_end}) {
    if (auto fault = clock ? fault_of(*clock) : std::nullopt) {
      return Outcome::invalid(*std::move(fault));
    }
  }
  const auto* assumed = tree_.get<node::Assumed>(node.day);
  if (time.clock && time.clock->form == Form::midnight && assumed != nullptr &&
      assumed->convention == Convention::implied_day) {
    time.part = DayPart::night;
  }

  std::vector<Zone> zones;
  for (const std::string_view name : text::split(time.zones, ',')) {
    const auto zone = Zone::find(name);
    if (!zone) {
      return Outcome::unsupported(text::quoted(name) +
                                  " is not a time zone. Give an IANA name such as Europe/Paris.");
    }
    zones.push_back(*zone);
  }
  if (zones.empty()) {
    zones.push_back(time.utc_offset ? Zone::fixed(minutes(*time.utc_offset)) : context_.zone());
  }

  return evaluate(node.day, frame).then([&](const Extent& day) {
    Outcome outcome = time_on(day.days.first, time, zones.front());
    for (std::size_t index = 1; index < zones.size(); ++index) {
      outcome.merge(time_on(day.days.first, time, zones[index]),
                    fmt::format("The zone could be any of {}. Give an IANA name.",
                                fmt::join(text::split(time.zones, ','), ", ")));
    }
    return outcome;
  });
}

}  // namespace nowline::language
