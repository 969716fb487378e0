#include <algorithm>
#include <memory>

#include <fmt/format.h>
#include <libical/ical.h>

#include "json/quote.hpp"
#include "text/text.hpp"
#include "timeline/formats.hpp"

namespace nowline::timeline {
namespace {

// As Google's calendar gives it, whose all-day ends are exclusive too.
std::string field_of(std::string_view name, icalproperty* property) {
  if (property == nullptr) {
    return {};
  }
  const icaltimetype time = icalvalue_get_datetimedate(icalproperty_get_value(property));
  const std::string day = fmt::format("{:04}-{:02}-{:02}", time.year, time.month, time.day);
  if (time.is_date != 0) {
    return fmt::format(R"("{}":{{"date":"{}"}},)", name, day);
  }
  const icalparameter* label = icalproperty_get_first_parameter(property, ICAL_TZID_PARAMETER);
  const char* named = label != nullptr ? icalparameter_get_tzid(label) : nullptr;
  const std::string_view zone =
      icaltime_is_utc(time) != 0 ? "UTC" : (named != nullptr ? named : "");
  return !zone.empty() && !Zone::find(zone)
             ? R"("truncated":true,)"
             : fmt::format(R"("{}":{{"dateTime":"{}T{:02}:{:02}:{:02}","timeZone":{}}},)", name,
                           day, time.hour, time.minute, time.second, json_string(zone));
}

std::string json_of_event(icalcomponent* event) {
  const auto property = [event](icalproperty_kind kind) {
    return icalcomponent_get_first_property(event, kind);
  };
  std::string json = '{' + field_of("start", property(ICAL_DTSTART_PROPERTY)) +
                     field_of("end", property(ICAL_DTEND_PROPERTY));
  for (const auto& [name, kind] : {std::pair{"id", ICAL_UID_PROPERTY},
                                   {"summary", ICAL_SUMMARY_PROPERTY},
                                   {"location", ICAL_LOCATION_PROPERTY},
                                   {"status", ICAL_STATUS_PROPERTY},
                                   {"shown", ICAL_TRANSP_PROPERTY},
                                   {"duration", ICAL_DURATION_PROPERTY},
                                   {"rrule", ICAL_RRULE_PROPERTY}}) {
    const std::unique_ptr<char, void (*)(void*)> value(
        property(kind) != nullptr ? icalproperty_get_value_as_string_r(property(kind)) : nullptr,
        icalmemory_free_buffer);
    if (value) {
      json += fmt::format(R"("{}":{},)", name, json_string(value.get()));
    }
  }
  return json + R"("kind":"event"})";
}

}  // namespace

std::string json_of_icalendar(std::string_view result) {
  constexpr std::string_view opening = "BEGIN:VEVENT";
  std::string json;
  for (std::size_t begin = result.find(opening); begin != result.npos;
       begin = result.find(opening, begin + 1)) {
    // Its own lines alone: libical recurses into what is nested, and prints what is unbalanced.
    constexpr std::size_t longest = std::size_t{16} << 10U;
    const std::string_view rest =
        result.substr(begin, std::min(result.find(opening, begin + 1) - begin, longest));
    const std::string upper = text::upper(rest);
    const std::string_view own =
        rest.substr(0, std::min(upper.find("\nBEGIN"), upper.find("\nEND")));
    const std::unique_ptr<icalcomponent, void (*)(icalcomponent*)> event(
        icalparser_parse_string(fmt::format("{}\nEND:VEVENT\n", own).c_str()), icalcomponent_free);
    json +=
        (json.empty() ? "[" : ",") + (event ? json_of_event(event.get()) : R"({"truncated":true})");
  }
  return json.empty() ? "" : json + ']';
}

}  // namespace nowline::timeline
