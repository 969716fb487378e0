#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace nowline {

/// Numbered as in ISO 8601.
enum class Weekday { monday = 1, tuesday, wednesday, thursday, friday, saturday, sunday };

/// The English name, such as "Monday".
std::string_view name_of(Weekday weekday);

/// A day of the Gregorian calendar, in no zone.
///
///   Date day = Date::parse("2026-01-31");
///   day.plus_months(1).iso();  // "2026-02-28"
class Date {
 public:
  static constexpr int first_year = 1;
  static constexpr int last_year = 9999;

  /// 1970-01-01.
  constexpr Date() = default;
  constexpr explicit Date(std::chrono::sys_days days) : days_(days) {}

  /// Nothing if there is no such day in the supported years.
  static std::optional<Date> find(std::int64_t year, std::int64_t month, std::int64_t day);

  /// The first day of a month. Months past 12 or below 1 carry into the year.
  static Date first_of(int year, int month);

  /// Reads YYYY-MM-DD. Throws Error otherwise.
  static Date parse(std::string_view iso);

  int year() const { return static_cast<int>(civil().year()); }
  int month() const { return static_cast<int>(static_cast<unsigned>(civil().month())); }
  int day() const { return static_cast<int>(static_cast<unsigned>(civil().day())); }
  Weekday weekday() const { return Weekday(std::chrono::weekday(days_).iso_encoding()); }
  std::chrono::sys_days days() const { return days_; }
  std::string iso() const;

  /// Arithmetic may leave the supported years; this says whether it has not.
  bool is_supported() const { return year() >= first_year && year() <= last_year; }

  /// The same day of a later or earlier month, or that month's last day if it is shorter.
  Date plus_months(int months) const;

  Date on_or_after(Weekday weekday) const;
  Date on_or_before(Weekday weekday) const { return (*this - 6).on_or_after(weekday); }

  friend Date operator+(Date date, int days) { return Date(date.days_ + std::chrono::days(days)); }
  friend Date operator-(Date date, int days) { return date + -days; }
  friend int operator-(Date later, Date earlier) {
    return static_cast<int>((later.days_ - earlier.days_).count());
  }
  friend auto operator<=>(Date, Date) = default;

 private:
  std::chrono::year_month_day civil() const { return days_; }

  std::chrono::sys_days days_;
};

/// A closed range of days. A missing end is open.
struct DateRange {
  std::optional<Date> start;
  std::optional<Date> end;

  bool contains(const DateRange& other) const;
  bool overlaps(const DateRange& other) const;
  bool is_one_day() const { return start && start == end; }

  friend bool operator==(const DateRange&, const DateRange&) = default;
};

}  // namespace nowline
