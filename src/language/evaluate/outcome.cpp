#include "language/evaluate/outcome.hpp"

#include <algorithm>

namespace nowline::language {
namespace {

Grain grain_of(Unit unit) {
  switch (unit) {
    case Unit::second:
      return Grain::second;
    case Unit::minute:
      return Grain::minute;
    case Unit::hour:
      return Grain::hour;
    case Unit::week:
    case Unit::iso_week:
      return Grain::week;
    case Unit::month:
      return Grain::month;
    case Unit::quarter:
    case Unit::fiscal_quarter:
      return Grain::quarter;
    case Unit::half:
    case Unit::fiscal_half:
      return Grain::half;
    case Unit::year:
    case Unit::fiscal_year:
      return Grain::year;
    case Unit::decade:
      return Grain::decade;
    case Unit::century:
      return Grain::century;
    default:
      return Grain::day;
  }
}

}  // namespace

Extent Extent::of_instant(Instant instant, Unit unit, const Zone& zone) {
  const Date day = zone.at(instant).date;
  const auto length = unit == Unit::second ? std::chrono::seconds(1) : std::chrono::seconds(60);
  // It lasts to the end of its second or minute, and so never into the next day.
  const Instant until = std::chrono::floor<std::chrono::seconds>(instant) + length -
                        zone.at(instant).time_of_day % length;
  return {.days = {day, day}, .unit = unit, .from = instant, .until = until, .is_instant = true};
}

Extent Extent::of_instants(Instant from, Instant until, Unit unit, const Zone& zone) {
  const Instant last = std::max(from, until - std::chrono::milliseconds(1));
  return {
      .days = {zone.at(from).date, zone.at(last).date}, .unit = unit, .from = from, .until = until};
}

bool Extent::same_time_as(const Extent& other) const {
  return days == other.days && open_start == other.open_start && open_end == other.open_end &&
         from == other.from && until == other.until;
}

Reading Extent::reading(const Zone& zone) const {
  Reading result{.kind = Kind::range, .grain = grain_of(unit)};
  if (is_instant) {
    result.kind = Kind::instant;
  } else if (days.length() == 1 && !is_open() && !from && !until && unit <= Unit::business_day) {
    result.kind = Kind::date;
  }

  if (!open_start) {
    result.range.start = days.first;
    result.instants.from = from ? *from : zone.start_of(days.first);
  }
  if (!open_end) {
    result.range.end = days.last;
    // The end of 9999 has no timestamp, and nothing comes after it.
    const bool last_day = !(days.last + 1).is_supported();
    result.instants.until =
        last_day ? std::nullopt : std::optional(until ? *until : zone.start_of(days.last + 1));
  }
  return result;
}

Outcome Outcome::of(Extent extent) {
  if (!extent.days.first.is_supported() || !extent.days.last.is_supported()) {
    return outside_years();
  }
  Outcome outcome;
  outcome.extents.push_back(std::move(extent));
  return outcome;
}

Outcome Outcome::outside_years() {
  return invalid("It is outside the supported years, 1 to 9999.");
}

void Outcome::merge(Outcome other, std::string_view why) {
  // More readings than this help nobody, and nesting would multiply them without end.
  constexpr std::size_t most_readings = 8;
  if (other.is_invalid() || (!has_dates() && !is_invalid())) {
    return;
  }
  if (!other.has_dates() || is_invalid()) {
    *this = std::move(other);
    return;
  }

  for (Extent& extent : other.extents) {
    const bool known =
        std::ranges::any_of(extents, [&](const Extent& own) { return own.same_time_as(extent); });
    if (!known && extents.size() < most_readings) {
      extents.push_back(std::move(extent));
      reason = why;
    }
  }
}

}  // namespace nowline::language
