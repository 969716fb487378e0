#include <algorithm>
#include <cmath>

#include "language/grammar/builder.hpp"
#include "language/repetition.hpp"
#include "text/text.hpp"

// Repeats, amounts and times of day.
namespace nowline::language {

template <class Change>
NodeId Builder::changed(Time repeat, const Change& change) {
  const auto* known = repeat == Time::none ? nullptr : tree_.get<node::Recurrence>(repeat);
  if (known == nullptr) {
    return Time::none;
  }
  node::Recurrence own = *known;
  change(own);
  return add(own);
}

NodeId Builder::every(const Amount& amount) {
  return amount.size == 0 ? Time::none
                          : add(node::Recurrence{amount.largest(), language::every(amount)});
}

NodeId Builder::every(Number unit, Number interval) {
  if (unit < 0) {
    return add(node::Recurrence{});
  }
  const auto period = Unit(static_cast<int>(unit));
  return add(node::Recurrence{
      period == Unit::weekend ? Unit::day : period,
      {.period = period, .interval = static_cast<int>(std::clamp<Number>(interval, 1, 366))}});
}

NodeId Builder::every_part(Number day_part) {
  return add(node::Recurrence{Unit::day,
                              {.period = Unit::day, .part = DayPart(static_cast<int>(day_part))}});
}

NodeId Builder::as_days(Time repeat) {
  return changed(repeat, [](node::Recurrence& own) { own.unit = Unit::day; });
}

NodeId Builder::every_nth(Time repeat, Number interval) {
  return changed(repeat, [interval](node::Recurrence& own) {
    own.repetition.interval *= static_cast<int>(std::clamp<Number>(interval, 1, 366));
  });
}

NodeId Builder::on_weekdays(Time repeat, Number weekdays) {
  return changed(repeat, [weekdays](node::Recurrence& own) {
    add_weekdays(own.repetition, static_cast<int>(weekdays));
  });
}

NodeId Builder::on_days(Time repeat, Time pattern, bool is_through) {
  return changed(pattern == Time::none ? pattern : repeat, [&](node::Recurrence& own) {
    add_days(own.repetition, tree_, pattern, is_through);
    own.unit = Unit::day;
  });
}

NodeId Builder::undated(Time repeat) {
  return changed(repeat, [](node::Recurrence& own) { own.repetition.period.reset(); });
}

Amount Builder::amount_of(Number count, Number unit) {
  return unit < 0 ? Amount() : Amount::of(count, Unit(static_cast<int>(unit)));
}

Amount Builder::in_unit(Amount count, Number unit, Number times) {
  times = std::max<Number>(times, 1);
  count.parts.front() = {count.parts.front().count * times,
                         Unit(static_cast<int>(std::max<Number>(unit, 0)))};
  count.up_to *= times;
  return count;
}

Amount Builder::and_half(Amount amount, bool has_half) {
  amount.parts.front().count += has_half ? 0.5 : 0;
  return amount;
}

Amount Builder::up_to(Amount count, Number most) {
  count.up_to = most;
  return count;
}

Amount Builder::inexact(Amount amount, bool is_so) {
  amount.inexact = amount.inexact || is_so;
  return amount;
}

Amount Builder::in_whole_periods(Amount amount, bool is_so) {
  amount.in_whole_periods = is_so;
  return amount;
}

Amount Builder::sum(Amount larger, const Amount& smaller) {
  if (larger.size == 0 || smaller.size != 1 || smaller.largest() >= larger.smallest() ||
      !larger.append(smaller.parts.front())) {
    return {};
  }
  larger.inexact = larger.inexact || smaller.inexact;
  larger.up_to = smaller.up_to != 0 ? smaller.up_to : larger.up_to;
  larger.in_whole_periods = smaller.in_whole_periods;
  return larger;
}

// P1Y2M10D, P2W, PT1H30M.
Amount Builder::iso_duration(std::string_view spelled) {
  const bool is_of_clock = spelled.starts_with("PT");
  const std::string_view letters = is_of_clock ? "HMS" : "YMWD";
  const std::array units = is_of_clock
                               ? std::array{Unit::hour, Unit::minute, Unit::second, Unit::second}
                               : std::array{Unit::year, Unit::month, Unit::week, Unit::day};
  Amount amount;
  for (std::string_view rest =
           spelled.substr(spelled.starts_with('P') ? (is_of_clock ? 2 : 1) : spelled.size());
       !rest.empty();) {
    const std::size_t end = rest.find_first_not_of("0123456789");
    const auto count = text::integer(rest.substr(0, end));
    const std::size_t unit = end == rest.npos ? end : letters.find(rest[end]);
    if (!count || unit == letters.npos ||
        !amount.append({static_cast<double>(*count), units.at(unit)})) {
      return {};
    }
    rest.remove_prefix(end + 1);
  }
  return amount;
}

TimeOfDay Builder::clock_of(Number form, Number hour, Number minute) {
  const auto small = [](Number number) {
    return static_cast<int>(std::clamp<Number>(number, -999, 999));
  };
  return {.clock = ClockTime{
              .hour = small(hour), .minute = small(minute), .form = ClockTime::Form(small(form))}};
}

TimeOfDay Builder::with_seconds(Clock clock, Number seconds) {
  if (clock.clock) {
    clock.clock->second = static_cast<int>(std::min<Number>(seconds, 999));
    clock.clock->millisecond =
        static_cast<int>(std::floor((seconds - std::floor(seconds)) * 1000 + 1e-6));
    clock.clock->has_seconds = true;
  }
  return clock;
}

TimeOfDay Builder::with_meridiem(Clock clock, Number meridiem) {
  if (clock.clock) {
    clock.clock->meridiem = Meridiem(static_cast<int>(meridiem));
  }
  return clock;
}

TimeOfDay Builder::part_of_day(Number day_part) {
  return {.part = DayPart(static_cast<int>(std::max<Number>(day_part, 0)))};
}

TimeOfDay Builder::stretch(Clock first, const Clock& last) {
  first.clock_end = last.clock;
  if (first.clock_end) {
    first.clock_end->part = last.part;
  }
  return first;
}

TimeOfDay Builder::bounded(Number bound, Clock clock) {
  clock.bound = Bound(static_cast<int>(bound));
  return clock;
}

TimeOfDay Builder::merged(Clock first, const Clock& second) {
  first.part = has_part(second) ? second.part : first.part;
  return first;
}

std::optional<TimeOfDay> Builder::both(Clock first, const Clock& second) {
  if ((first.clock && second.clock) || (has_part(first) && has_part(second)) ||
      (has_zone(first) && has_zone(second))) {
    return std::nullopt;
  }
  const Clock& timed = first.clock ? first : second;
  const Clock& zoned = has_zone(first) ? first : second;
  return Clock{std::max(first.part, second.part),
               timed.clock,
               timed.clock_end,
               timed.bound,
               zoned.zones,
               zoned.utc_offset};
}

}  // namespace nowline::language
