#include "calendar/calendar_file.hpp"
#include "calendar/countries.hpp"
#include "data/calendars_cn_toml.hpp"
#include "data/calendars_gb_toml.hpp"
#include "data/calendars_us_toml.hpp"
#include "nowline/calendar.hpp"

namespace nowline {
namespace {

// Each is parsed when first needed: most commands need none.
template <const std::string_view& content>
const BusinessCalendar* built_in() {
  static const BusinessCalendar parsed =
      calendar::extend({}, TomlFile(content, "built-in calendar", ErrorCode::invalid_calendar));
  return &parsed;
}

std::shared_ptr<const BusinessCalendar> extended(const Calendars& calendars, const TomlFile& file) {
  const BusinessCalendar* known = calendars.find(calendar::region_of(file));
  return std::make_shared<BusinessCalendar>(
      calendar::extend(known != nullptr ? *known : BusinessCalendar(), file));
}

}  // namespace

std::optional<bool> BusinessCalendar::is_business_day(Date date) const {
  if (!years.contains(date.year()) || unsure.contains(date)) {
    return std::nullopt;
  }
  const auto exception = exceptions.find(date);
  return exception != exceptions.end() ? exception->second : !weekend.contains(date.weekday());
}

void Calendars::add(std::string_view toml, std::string_view source) {
  const TomlFile file(toml, source, ErrorCode::invalid_calendar);
  added_.insert_or_assign(calendar::region_of(file), extended(*this, file));
}

void Calendars::add_file(const std::filesystem::path& path) {
  const TomlFile file = TomlFile::open(path, ErrorCode::invalid_calendar);
  added_.insert_or_assign(calendar::region_of(file), extended(*this, file));
}

const BusinessCalendar* Calendars::find(std::string_view region) const {
  if (const auto added = added_.find(region); added != added_.end()) {
    return added->second.get();
  }
  if (region == "CN") {
    return built_in<data::calendars_cn_toml>();
  }
  if (region == "US") {
    return built_in<data::calendars_us_toml>();
  }
  return region == "GB" ? built_in<data::calendars_gb_toml>() : calendar::country_calendar(region);
}

}  // namespace nowline
