#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "nowline/date.hpp"
#include "nowline/instant.hpp"

namespace nowline {

/// What the clocks of a zone show at one instant.
struct LocalTime {
  Date date;
  std::chrono::seconds time_of_day{};
  std::chrono::seconds utc_offset{};
  bool is_dst = false;

  std::string clock() const;   ///< "00:30:00"
  std::string offset() const;  ///< "+08:00"
  std::string iso() const;     ///< "2026-03-23T00:30:00+08:00"
};

/// The instants at which a zone's clocks show a given date and time.
struct ZoneLookup {
  enum class Kind { unique, skipped, repeated };

  Kind kind = Kind::unique;
  /// For a skipped time, both are the instant of the clock change.
  Instant earlier;
  Instant later;
};

/// An IANA time zone or a fixed offset. Immutable, and cheap to copy.
///
///   Zone zone = Zone::parse("asia/shanghai");
///   zone.name();                                         // "Asia/Shanghai"
///   zone.at(parse_instant("2026-03-22T16:30:00Z")).iso();  // "2026-03-23T00:30:00+08:00"
class Zone {
 public:
  static Zone utc();
  static Zone fixed(std::chrono::minutes utc_offset);

  /// Reads an IANA or Windows name in any letter case, or an offset such as "+08:00" or "UTC+8".
  /// Throws Error for anything else, with the zones that an abbreviation or a near miss could mean.
  /// The name is looked up in the database's list, and is never used as a path.
  static Zone parse(std::string_view name);

  /// Like parse, but gives nothing in place of an error.
  static std::optional<Zone> find(std::string_view name);

  /// The zone that TZ or /etc/localtime names. Throws Error if they name none that we know.
  static Zone of_machine();

  const std::string& name() const;
  LocalTime at(Instant instant) const;
  ZoneLookup lookup(Date date, std::chrono::seconds time_of_day) const;

  /// The first instant of a day. Where midnight is skipped, that is the clock change.
  Instant start_of(Date date) const { return lookup(date, {}).earlier; }

 private:
  struct Rules;

  explicit Zone(std::shared_ptr<const Rules> rules) : rules_(std::move(rules)) {}
  static Zone load(const std::string& listed_name, const std::string& file);

  std::shared_ptr<const Rules> rules_;
};

}  // namespace nowline
