#include "call/request.hpp"

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "settings/values.hpp"

namespace nowline::call {

Request Request::read(const Settings& settings, Instant received_at,
                      conversation::Protocol::Route route, http::Headers headers,
                      std::string_view zone) {
  const auto if_given = [&headers](std::string_view name, const auto& read) {
    try {
      if (const std::string_view value = headers[name]; !value.empty()) {
        read(value);
      }
    } catch (const Error& error) {
      throw Error(error.code(), fmt::format("{}: {}", name, error.what()));
    }
  };

  Instant as_of = settings.now.value_or(received_at);
  if_given("x-nowline-as-of", [&](std::string_view value) {
    if (!settings.allow_as_of) {
      throw Error(ErrorCode::invalid_as_of,
                  "This server does not let a request freeze time. Start it with --allow-as-of.");
    }
    as_of = parse_instant(value);
  });
  Zone users_zone = zone.empty() ? settings.zone.value_or(Zone::utc()) : Zone::parse(zone);
  if_given("x-nowline-time-zone", [&](std::string_view value) { users_zone = Zone::parse(value); });

  Request call{.protocol = route.protocol,
               .context = {as_of, users_zone},
               .received_at = received_at,
               .policy = settings.policy,
               .purpose = route.counts_tokens ? Purpose::count_tokens : Purpose::answer,
               .check = settings.check,
               .notes = settings.notes,
               .credential = fmt::format("{}\n{}\n{}", headers["authorization"],
                                         headers["x-api-key"], headers["api-key"]),
               .conversation = std::string(headers["x-nowline-conversation"]),
               .collection = std::string(headers["x-nowline-collection"])};
  if_given("x-nowline-locale",
           [&](std::string_view value) { call.policy.locale = Locale::parse(value); });
  if_given("x-nowline-check",
           [&](std::string_view value) { call.check = check_mode_named(value); });
  if_given("x-nowline-notes", [&](std::string_view value) { call.notes = notes_named(value); });
  if_given("x-nowline-enabled", [&](std::string_view value) {
    call.purpose = on_or_off(value) ? call.purpose : Purpose::pass_through;
  });
  call.headers = std::move(headers);
  call.headers.remove_own();
  call.headers.remove("content-length");
  return call;
}

}  // namespace nowline::call
