#include "nowline/zone.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <cctz/time_zone.h>
#include <fmt/format.h>

#include "nowline/error.hpp"
#include "text/text.hpp"
#include "time/digits.hpp"
#include "time/zone_data.hpp"
#include "time/zone_load.hpp"
#include "time/zone_names.hpp"

namespace nowline {

struct Zone::Rules {
  std::string name;
  cctz::time_zone zone;
  /// If it never changes, which spares a look-up.
  std::optional<std::chrono::seconds> offset;
};

namespace {

using std::chrono::minutes;
using std::chrono::seconds;

// "+08:00", "-0530", "utc+8" or "gmt-3:30". The sign means what people mean by it: east is plus.
std::optional<minutes> read_offset(std::string_view name) {
  if (name.starts_with("utc") || name.starts_with("gmt")) {
    name = text::trim(name.substr(3));
  }
  if (name.size() < 2 || (name[0] != '+' && name[0] != '-')) {
    return std::nullopt;
  }

  std::string digits(name.substr(1));
  if (digits.size() > 3 && digits[digits.size() - 3] == ':') {
    digits.erase(digits.size() - 3, 1);
  } else if (digits.size() <= 2) {
    digits += "00";
  }
  if (digits.size() > 4 || !std::ranges::all_of(digits, text::is_digit)) {
    return std::nullopt;
  }
  const int value = std::stoi(digits);
  if (value > 1400 || value % 100 > 59) {
    return std::nullopt;
  }
  return minutes(value / 100 * 60 + value % 100) * (name[0] == '-' ? -1 : 1);
}

// What the machine calls its zone. Empty if it has never been set, which means UTC.
std::string machine_setting() {
  const char* variable = std::getenv("TZ");
  std::string setting = variable != nullptr ? variable : "/etc/localtime";
  if (setting.starts_with(':')) {
    setting.erase(0, 1);
  }
  if (setting == "/etc/localtime") {
    std::error_code error;
    if (std::filesystem::is_symlink(setting, error)) {
      setting = std::filesystem::read_symlink(setting, error);
    } else if (std::filesystem::exists(setting, error)) {
      std::ifstream("/etc/timezone") >> setting;
    } else {
      setting.clear();
    }
  }

  constexpr std::string_view folder = "zoneinfo/";
  const std::size_t position = setting.find(folder);
  return position == std::string::npos ? setting : setting.substr(position + folder.size());
}

// Over "00:00:00".
void put_clock(std::span<char> pattern, std::size_t end, seconds time) {
  put_digits(pattern, end - 6, time.count() / 3600);
  put_digits(pattern, end - 3, time.count() / 60 % 60);
  put_digits(pattern, end, time.count() % 60);
}

// All of a local time but its date.
class Spelling {
 public:
  explicit Spelling(const LocalTime& local) {
    put_clock(text_, 9, local.time_of_day);
    put_clock(text_, 18, std::chrono::abs(local.utc_offset));
    text_[9] = local.utc_offset.count() < 0 ? '-' : '+';
    // Local mean time, before zones were standard, has seconds.
    size_ = local.utc_offset.count() % 60 == 0 ? 15 : 18;
  }

  std::string_view all() const { return {text_.data(), size_}; }
  std::string_view clock() const { return all().substr(1, 8); }
  std::string_view offset() const { return all().substr(9); }

 private:
  std::array<char, 19> text_ = std::to_array("T00:00:00+00:00:00");
  std::size_t size_ = 0;
};

}  // namespace

std::string LocalTime::clock() const {
  return std::string(Spelling(*this).clock());
}

std::string LocalTime::offset() const {
  return std::string(Spelling(*this).offset());
}

std::string LocalTime::iso() const {
  std::string text = date.iso();
  text += Spelling(*this).all();
  return text;
}

Zone Zone::utc() {
  thread_local const Zone own(
      std::make_shared<Rules>(Rules{"UTC", cctz::utc_time_zone(), seconds(0)}));
  return own;
}

Zone Zone::fixed(minutes utc_offset) {
  return Zone(std::make_shared<Rules>(Rules{LocalTime{.utc_offset = utc_offset}.offset(),
                                            cctz::fixed_time_zone(utc_offset), utc_offset}));
}

Zone Zone::load(const std::string& listed_name, const std::string& file) {
  Rules rules{.name = listed_name};
  if (!zone_data::load(file, rules.zone)) {
    throw Error(ErrorCode::invalid_time_zone, "The zone database lists " + listed_name +
                                                  " but lacks its file. Reinstall tzdata.");
  }
  return Zone(std::make_shared<Rules>(std::move(rules)));
}

std::optional<Zone> Zone::find(std::string_view name) {
  const std::string key = text::lower(text::trim(name));
  if (key == "utc" || key == "z") {
    return utc();
  }
  if (const auto offset = read_offset(key)) {
    return fixed(*offset);
  }
  // The database lists EST and a few others, but as offsets without the summer time people expect.
  const auto listed =
      key.find(' ') == std::string::npos ? zone_names::listed(key) : zone_names::of_windows(key);
  if (!listed || !zone_names::meanings_of(key).empty()) {
    return std::nullopt;
  }
  return load(listed->name, listed->file);
}

Zone Zone::parse(std::string_view name) {
  // Request after request names the same one.
  thread_local Zone last = utc();
  if (name == last.name()) {
    return last;
  }
  if (auto zone = find(name)) {
    return last = *std::move(zone);
  }

  name = text::trim(name);
  if (const auto meanings = zone_names::meanings_of(name); !meanings.empty()) {
    throw Error(ErrorCode::invalid_time_zone,
                fmt::format("{} is an abbreviation or a nickname, not a time zone. It could mean "
                            "{}. Give the IANA name.",
                            text::quoted(name), fmt::join(meanings, " or ")));
  }
  const auto suggestion = zone_names::suggestion(name);
  throw Error(ErrorCode::invalid_time_zone,
              fmt::format("{} is not a time zone. {}", text::quoted(name),
                          suggestion ? "Did you mean " + *suggestion + "?"
                                     : "Give an IANA name such as Asia/Shanghai, or an offset from "
                                       "-14:00 to +14:00 such as +08:00."));
}

Zone Zone::of_machine() {
  const std::string setting = machine_setting();
  if (setting.empty() || setting == "UTC0") {
    return utc();
  }
  // Not find(): in TZ, "UTC+8" is POSIX for eight hours west.
  if (const auto listed = zone_names::listed(setting)) {
    return listed->name == "Etc/UTC" ? utc() : load(listed->name, listed->file);
  }
  throw Error(ErrorCode::invalid_time_zone,
              "The machine's zone " + text::quoted(setting) +
                  " is not an IANA name. Give one with --tz or NOWLINE_TZ, such as Asia/Shanghai.");
}

const std::string& Zone::name() const {
  return rules_->name;
}

LocalTime Zone::at(Instant instant) const {
  const auto utc_time = std::chrono::floor<seconds>(instant);
  const auto found =
      rules_->offset
          ? cctz::time_zone::absolute_lookup{.offset = static_cast<int>(rules_->offset->count())}
          : rules_->zone.lookup(utc_time);
  const auto local = utc_time + seconds(found.offset);
  const auto day = std::chrono::floor<std::chrono::days>(local);
  return {Date(day), local - day, seconds(found.offset), found.is_dst};
}

ZoneLookup Zone::lookup(Date date, seconds time_of_day) const {
  if (rules_->offset) {
    const Instant at = date.days() + time_of_day - *rules_->offset;
    return {ZoneLookup::Kind::unique, at, at};
  }
  const auto count = time_of_day.count();
  const auto found = rules_->zone.lookup(cctz::civil_second(
      date.year(), date.month(), date.day(), count / 3600, count / 60 % 60, count % 60));
  switch (found.kind) {
    case cctz::time_zone::civil_lookup::SKIPPED:
      return {ZoneLookup::Kind::skipped, found.trans, found.trans};
    case cctz::time_zone::civil_lookup::REPEATED:
      return {ZoneLookup::Kind::repeated, found.pre, found.post};
    default:
      return {ZoneLookup::Kind::unique, found.pre, found.pre};
  }
}

}  // namespace nowline
