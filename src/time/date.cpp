#include "nowline/date.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "text/text.hpp"
#include "time/digits.hpp"

namespace nowline {

std::string_view name_of(Weekday weekday) {
  static constexpr std::array<std::string_view, 7> names = {
      "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
  return names.at(static_cast<std::size_t>(weekday) - 1);
}

std::optional<Date> Date::find(std::int64_t year, std::int64_t month, std::int64_t day) {
  if (year < first_year || year > last_year || month < 1 || month > 12 || day < 1 || day > 31) {
    return std::nullopt;
  }
  const auto civil =
      std::chrono::year(static_cast<int>(year)) / static_cast<int>(month) / static_cast<int>(day);
  return civil.ok() ? std::optional(Date(civil)) : std::nullopt;
}

Date Date::first_of(int year, int month) {
  return Date(std::chrono::year(year) / 1 / 1 + std::chrono::months(month - 1));
}

Date Date::parse(std::string_view iso) {
  if (iso.size() == 10 && iso[4] == '-' && iso[7] == '-') {
    const auto field = [iso](std::size_t offset, std::size_t size) {
      return text::integer(iso.substr(offset, size)).value_or(0);
    };
    if (const auto date = find(field(0, 4), field(5, 2), field(8, 2))) {
      return *date;
    }
  }
  throw Error(ErrorCode::invalid_request,
              text::quoted(iso) + " is not a date. Write a real day as YYYY-MM-DD.");
}

std::string Date::iso() const {
  const auto fields = civil();
  const int own_year = static_cast<int>(fields.year());
  auto text = std::to_array("0000-00-00");
  put_digits(text, 7, static_cast<unsigned>(fields.month()));
  put_digits(text, 10, static_cast<unsigned>(fields.day()));
  if (own_year < 0 || own_year > last_year) {
    return fmt::format("{:04}{}", own_year, &text[4]);
  }
  put_digits(text, 4, own_year);
  return {text.data(), text.size() - 1};
}

Date Date::plus_months(int months) const {
  const auto moved = civil() + std::chrono::months(months);
  return moved.ok() ? Date(moved) : Date(moved.year() / moved.month() / std::chrono::last);
}

Date Date::on_or_after(Weekday weekday) const {
  const std::chrono::weekday wanted(static_cast<unsigned>(weekday));
  return Date(days_ + (wanted - std::chrono::weekday(days_)));
}

bool DateRange::contains(const DateRange& other) const {
  return (!start || (other.start && *start <= *other.start)) &&
         (!end || (other.end && *other.end <= *end));
}

bool DateRange::overlaps(const DateRange& other) const {
  return (!start || !other.end || *start <= *other.end) &&
         (!end || !other.start || *other.start <= *end);
}

}  // namespace nowline
