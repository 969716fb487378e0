#include "adapters/tool_list.hpp"

#include <cmath>

#include "ops/calls.hpp"
#include "ops/passages.hpp"
#include "ops/searches.hpp"
#include "ops/times.hpp"
#include "settings/policies.hpp"

namespace nowline::adapters {
namespace {

using ops::Context;
using Omissible = json::IfAny<std::string>;

constexpr std::string_view zone_help = "An IANA zone. Omit it for the user's.";

Json with_weekday(const std::string& time) {
  return fmt::format("{} ({})", time, name_of(shapes::ZonedTime{time}.date().weekday()));
}

Json dates_of(const shapes::Reading& reading) {
  const auto time = [](const auto& end) { return end ? with_weekday(end->text) : Json(); };
  const auto day = [](const auto& end) { return end ? with_weekday(end->iso()) : Json(); };
  if (reading.kind == Kind::instant) {
    return {{"time", time(reading.instants.from)}};
  }
  if (reading.grain <= Grain::hour) {
    return {{"from", time(reading.instants.from)}, {"until", time(reading.instants.until)}};
  }
  return {{"start", day(reading.range.start)}, {"end", day(reading.range.end)}};
}

// Its dates or, if it has none, what the model should ask the user.
Json for_a_model(const shapes::Resolution& resolution) {
  Json described = {{"status", name_of(resolution.status)}};
  if (resolution.range) {
    described.update(dates_of(*resolution.reading()));
  }
  for (const shapes::Reading& candidate : resolution.candidates) {
    described["candidates"].push_back(dates_of(candidate));
  }
  for (const shapes::Comparison& comparison : resolution.comparisons) {
    described[comparison.basis] = dates_of(comparison);
  }
  if (!resolution.range) {
    described["reason"] =
        resolution.reason.value_or("It is a length of time or a recurrence, and not a date.");
    described["ask_user"] = fmt::format(
        "Ask which {} {} means.", resolution.candidates.empty() ? "date" : "of the candidates",
        json_string(resolution.text));
  } else if (!resolution.possible_times.empty()) {
    described["ask_user"] = "If the hour matters, ask whether it is am or pm.";
  }
  return described;
}

Json with_today(Json result, const Context& context) {
  result.update(
      {{"today", with_weekday(context.time.today().iso())}, {"timezone", context.zone().name()}});
  return result;
}

// As mcp-server-time spells it.
Json time_of(const ops::WallTime& time) {
  return {{"timezone", time.time_zone.text},
          {"datetime", time.datetime.text},
          {"day_of_week", time.weekday},
          {"is_dst", time.is_dst}};
}

struct InZone {
  Omissible timezone;
  NOWLINE_PARAMETERS((timezone, zone_help))
};

struct CurrentTime : InZone {
  static Json use(Context& context) {
    return time_of(ops::WallTime::of(context.time.as_of(), context.zone()));
  }
};

struct ConvertTime {
  Omissible source_timezone;
  std::string time;
  Omissible target_timezone;
  NOWLINE_PARAMETERS((source_timezone, zone_help), (time, "HH:MM today, on the 24-hour clock"),
                     (target_timezone, zone_help))

  Json use(Context& context) const {
    const auto or_users = [&](const std::string& zone) {
      return zone.empty() ? context.zone().name() : zone;
    };
    // "9:30" is on the 24-hour clock here, and today's.
    const bool is_bare = time.find(':') == time.size() - 3 && time.size() <= 5;
    const auto converted = ops::Convert{is_bare ? fmt::format("today {:0>5}:00", time) : time,
                                        or_users(target_timezone), or_users(source_timezone)}
                               .run(context);
    if (!converted.target) {
      throw Error(ErrorCode::invalid_request,
                  converted.reason.value_or("") +
                      " Ask the user which time is meant, and give it as HH:MM.");
    }
    const double hours = static_cast<double>(converted.shift.count()) / 3600;
    return {
        {"source", time_of(*converted.source)},
        {"target", time_of(*converted.target)},
        {"time_difference",
         fmt::format(fmt::runtime(hours == std::floor(hours) ? "{:+.1f}h" : "{:+.4g}h"), hours)}};
  }
};

struct ResolveTime : InZone {
  std::string expression;
  NOWLINE_PARAMETERS((expression, "The user's own words for the time"), (InZone))

  Json use(Context& context) const {
    return with_today(for_a_model(ops::Resolve{expression}.run(context)), context);
  }
};

struct CountDays : InZone {
  std::string start;
  std::string end;
  Omissible region;
  NOWLINE_PARAMETERS((start, "A date, or words such as \"today\""), (end, "Likewise"),
                     (region, "Whose holidays apply: a country code"), (InZone))

  Json use(Context& context) const {
    context.policy.region = region.empty() ? context.policy.region : region_named(region);
    const auto apart = ops::Between{start, end}.run(context);
    Json counted = {{"start", for_a_model(apart.from)}, {"end", for_a_model(apart.to)}};
    if (apart.days) {
      counted.update(
          {{"days", *apart.days},
           {"business_days", *apart.business_days ? Json(**apart.business_days) : Json()}});
    }
    if (!apart.business_days_reason.empty()) {
      counted["business_days_reason"] = std::string(apart.business_days_reason);
    }
    return counted;
  }
};

struct CheckDates : InZone {
  std::string draft;
  Omissible question;
  NOWLINE_PARAMETERS((draft, "The answer"), (question, "What the user asked"), (InZone))

  Json use(Context& context) const {
    std::vector<std::string> problems;
    std::ranges::transform(ops::Check{draft, question}.run(context).findings,
                           std::back_inserter(problems), &shapes::Finding::message);
    return with_today({{"ok", problems.empty()}, {"problems", problems}}, context);
  }
};

struct SearchDocuments : InZone {
  std::string query;
  Omissible collection;
  NOWLINE_PARAMETERS((query, "The question, with any time words"),
                     (collection, "Needed if there are several"), (InZone))

  Json use(Context& context) const {
    context.caller.require(ops::Scope::read);
    const auto all = context.service.collections.list();
    const ops::Hits found =
        ops::Search{.collection = collection.empty() && all.size() == 1 ? all[0].name
                                                                        : std::string(collection),
                    .text = query}
            .run(context);
    Json hits = Json::array();
    for (const ops::Hit& hit : found.hits) {
      Json own = {{"id", hit.id},     {"text", hit.text},    {"written", {}},
                  {"valid_from", {}}, {"valid_through", {}}, {"superseded_by", {}}};
      own.update(ops::citation_of(hit, context.zone()));
      for (const char* date : {"written", "valid_from", "valid_through"}) {
        own[date] = own[date].is_null() ? Json() : with_weekday(own[date]);
      }
      hits.push_back(std::move(own));
    }
    return {{"as_of", with_weekday(found.query.local_date.iso())},
            {"notice", found.notice ? Json(*found.notice) : Json()},
            {"hits", hits}};
  }
};

template <class Arguments>
Tool tool(std::string_view name, std::string_view description) {
  const auto use = [](JsonValue given, Context context) {
    Arguments arguments;
    json::read(given, arguments);
    if constexpr (std::derived_from<Arguments, InZone>) {
      context.time = {context.time.as_of(), arguments.timezone.empty()
                                                ? context.zone()
                                                : Zone::parse(arguments.timezone)};
    }
    return arguments.use(context);
  };
  return {name, description, json::schema_of<Arguments>().fields, use,
          std::same_as<Arguments, SearchDocuments>};
}

}  // namespace

const std::vector<Tool>& all_tools() {
  static const std::vector<Tool> all = {
      tool<CurrentTime>("get_current_time", "Get the current date and time."),
      tool<ConvertTime>("convert_time", "Convert a time between zones."),
      tool<ResolveTime>("resolve_time",
                        "Turn words such as \"next Friday\" or 上个月 into exact dates."),
      tool<CountDays>("count_days", "Count the days and business days from one date to another."),
      tool<CheckDates>("check_dates",
                       "Check a draft answer for wrong weekdays and dates, before sending it."),
      tool<SearchDocuments>(
          "search_documents",
          "Search dated documents for what is valid now, or at the time that the query names.")};
  return all;
}

}  // namespace nowline::adapters
