#include "call/request.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "conversation/credential.hpp"
#include "nowline/error.hpp"
#include "settings/values.hpp"

namespace nowline::call {
namespace {

// By job.
constexpr std::array purposes = {Purpose::answer, Purpose::count_tokens, Purpose::compact,
                                 Purpose::collect};

// A header comes from the user's device, so a bad one does not cost them their request. The
// setting does not stand in for it, since it was sent to say that they are somewhere else.
void read_zone(Request& call, const Settings& settings, std::string_view in_path,
               std::string_view in_header) {
  std::optional<Zone> zone = in_path.empty() ? settings.zone : Zone::parse(in_path);
  try {
    zone = in_header.empty() ? zone : Zone::parse(in_header);
  } catch (const Error& error) {
    call.warnings.push_back(fmt::format("x-nowline-time-zone: {}", error.what()));
    zone.reset();
  }
  using enum audit::ZoneSource;
  call.zone_from = zone ? (in_path.empty() && in_header.empty() ? setting : caller) : unknown;
  call.context = {call.context.as_of(), zone.value_or(call.context.zone())};
}

}  // namespace

CheckMode Request::mode_of(const Finding& finding) const {
  const auto own = tools->modes.find(finding.tool);
  return own == tools->modes.end() ? check : own->second;
}

CheckMode Request::strictest_mode() const {
  CheckMode strictest = check;
  for (const auto& [name, mode] : tools->modes) {
    strictest = std::max(strictest, mode);
  }
  return strictest;
}

bool Request::blocks(const CheckResult& result) const {
  return std::ranges::any_of(result.findings, [this](const Finding& one) {
    return !one.tool.empty() && mode_of(one) == CheckMode::block;
  });
}

conversation::Job Request::job() const {
  const auto* found = std::ranges::find(purposes, purpose);
  return conversation::Job(found == purposes.end() ? 0 : found - purposes.begin());
}

Request Request::read(const Settings& settings, Instant received_at,
                      const conversation::Protocol::Route& route, http::Headers headers,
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
  Request call{
      .protocol = route.protocol,
      .context = {as_of, Zone::utc()},
      .received_at = received_at,
      .policy = settings.policy,
      .purpose = purposes.at(static_cast<std::size_t>(route.job)),
      .check = settings.check,
      .tools = &settings.tools,
      .notes = settings.notes,
      .credential = fmt::format("{}\n{}\n{}", conversation::caller_of(headers["authorization"]),
                                headers["x-api-key"], headers["api-key"]),
      .conversation = std::string(headers["x-nowline-conversation"]),
      .end_user = std::string(headers["x-nowline-user"]),
      .collection = settings.collection,
      .model = route.model,
      .streams = route.streams,
      .reply = route.reply,
      .framing = route.framing};
  call.add_credential(headers["x-goog-api-key"]);
  read_zone(call, settings, zone, headers["x-nowline-time-zone"]);
  if_given("x-nowline-collection", [&](std::string_view value) { call.collection = value; });
  if_given("x-nowline-locale",
           [&](std::string_view value) { call.policy.locale = Locale::parse(value); });
  if_given("x-nowline-check",
           [&](std::string_view value) { call.check = check_mode_named(value); });
  if_given("x-nowline-notes", [&](std::string_view value) { call.notes = notes_named(value); });
  if_given("x-nowline-enabled", [&](std::string_view value) {
    call.purpose = on_or_off(value) ? call.purpose : Purpose::pass_through;
  });
  if (settings.is_check_fixed() &&
      (settings.check != CheckMode::off || !settings.tools.modes.empty()) &&
      (call.check < settings.check || call.purpose == Purpose::pass_through)) {
    call.check = std::max(call.check, settings.check);
    call.purpose = purposes.at(static_cast<std::size_t>(route.job));
    call.warnings.emplace_back("The check is fixed, so a header that would weaken it was ignored.");
  }
  call.headers = std::move(headers);
  call.headers.remove_own();
  call.headers.remove("content-length");
  return call;
}

}  // namespace nowline::call
