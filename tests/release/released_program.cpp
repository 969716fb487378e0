// A program written against the first release. It must go on compiling, so it never changes.
#include <chrono>
#include <fstream>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nowline/calendar.hpp>
#include <nowline/check.hpp>
#include <nowline/clock.hpp>
#include <nowline/context.hpp>
#include <nowline/date.hpp>
#include <nowline/engine.hpp>
#include <nowline/error.hpp>
#include <nowline/instant.hpp>
#include <nowline/language.hpp>
#include <nowline/locale.hpp>
#include <nowline/policy.hpp>
#include <nowline/resolution.hpp>
#include <nowline/zone.hpp>

namespace {

using namespace nowline;
using namespace std::chrono_literals;

// A label and the values, between tabs.
template <class... Values>
void show(std::string_view label, const Values&... values) {
  std::cout << label << std::boolalpha;
  ((std::cout << '\t' << values), ...);
  std::cout << '\n';
}

template <class Enum>
void show_names(std::string_view label, std::initializer_list<Enum> values) {
  for (const Enum value : values) {
    show(std::string(label) + ' ' + std::string(name_of(value)));
  }
}

std::string text_of(const std::optional<DateRange>& range) {
  const auto end = [](const std::optional<Date>& date) { return date ? date->iso() : ""; };
  return range ? end(range->start) + ".." + end(range->end) : "none";
}

std::string text_of(const Reading& reading) {
  const auto end = [](const std::optional<Instant>& at) { return at ? format_instant(*at) : ""; };
  return std::string(name_of(reading.kind)) + ' ' + std::string(name_of(reading.grain)) + ' ' +
         text_of(reading.range) + ' ' + end(reading.instants.from) + ".." +
         end(reading.instants.until);
}

Instant wednesday() {
  return parse_instant("2026-03-25T10:00:00+08:00");
}

class OwnClock : public Clock {
 public:
  Instant now() const override { return wednesday(); }
};

// A user's test double, which a new pure virtual function would break.
class OwnCall : public ModelCall {
 public:
  std::string request_body() const override { return "body"; }
  Headers request_headers() const override { return {{"a", "b"}}; }
  std::optional<std::string> finish(int /*status*/, std::string_view body) override {
    return std::string(body);
  }
  std::string relay(std::string_view chunk) override { return std::string(chunk); }
  std::string finish_stream() override { return "end"; }
  Headers reply_headers() const override { return {}; }
};

void dates() {
  constexpr Date epoch;
  const Date day = Date::parse("2026-01-31");
  const Date same(std::chrono::sys_days(std::chrono::year(2026) / 1 / 31));
  show("date", epoch.iso(), day.year(), day.month(), day.day(), name_of(day.weekday()),
       day.days().time_since_epoch().count(), day.is_supported(), Date::first_year,
       Date::last_year);
  show("date arithmetic", (day + 1).iso(), (day - 1).iso(), day - epoch, day == same, epoch < day,
       day.plus_months(1).iso(), day.on_or_after(Weekday::monday).iso(),
       day.on_or_before(Weekday::monday).iso(), Date::first_of(2026, 13).iso(),
       Date::find(2026, 2, 30).has_value(), static_cast<int>(Weekday::sunday));

  const DateRange week{day, day + 6};
  const DateRange open{.start = day, .end = std::nullopt};
  show("ranges", open.contains(week), week.overlaps(open), week.is_one_day(), week == open,
       InstantRange{wednesday(), {}} == InstantRange{.from = wednesday(), .until = {}});
}

void zones_and_clocks() {
  const Zone zone = Zone::parse("america/new_york");
  const LocalTime local = zone.at(wednesday());
  show("zone", zone.name(), Zone::utc().name(), Zone::fixed(330min).name(),
       Zone::of_machine().name(), Zone::find("CST").has_value(),
       format_instant(zone.start_of(local.date)));
  show("local", local.time_of_day.count(), local.utc_offset.count(), local.is_dst, local.clock(),
       local.offset(), local.iso(), LocalTime{Date(), 1h, 2h, false}.iso(),
       LocalTime{.date = Date(), .time_of_day = 1h, .utc_offset = 0h, .is_dst = true}.iso());
  const ZoneLookup repeated = zone.lookup(Date::parse("2026-11-01"), 90min);
  const ZoneLookup own{.kind = ZoneLookup::Kind::unique, .earlier = {}, .later = {}};
  show("lookup", repeated.kind == ZoneLookup::Kind::repeated, format_instant(repeated.earlier),
       format_instant(repeated.later), own.kind == ZoneLookup::Kind::skipped);

  ManualClock manual(Instant{});
  manual.set(wednesday());
  manual.advance(14h);
  const TimeContext context(manual, Zone::parse("UTC+8"));
  show("clocks", format_instant(FixedClock(wednesday()).now()), SystemClock().now() > Instant(),
       format_instant(context.as_of()), context.zone().name(), context.local().iso(),
       context.today().iso());
}

Policy own_policy() {
  std::ofstream("own.toml") << "version = 1\nregion = \"XX\"\nyears = [2026]\n";
  Calendars calendars;
  calendars.add("version = 1\nregion = \"YY\"\nyears = [2026]\n", "inline");
  calendars.add_file("own.toml");
  const BusinessCalendar* china = calendars.find("CN");
  const BusinessCalendar own{
      .years = {2026}, .weekend = {Weekday::friday}, .exceptions = {{Date(), false}}};
  show("calendars", *china->is_business_day(Date::parse("2026-02-14")), china->years.contains(2026),
       china->weekend.size(), china->exceptions.empty(), calendars.find("YY") != nullptr,
       calendars.find("ZZ") != nullptr, *own.is_business_day(Date::parse("2026-03-27")));

  Terms terms;
  terms.add("the sale", "2026-06-01 to 2026-06-18");
  terms.add_cycle("this sprint", Date::parse("2026-01-05"), 14);
  terms.add_cycle("last sprint", Date::parse("2026-01-05"), 14, -1);
  const Locale locale = Locale::parse("en_GB.UTF-8");
  show("terms and locale", terms.vocabulary() != nullptr, locale.language, locale.region,
       Locale{"zh", "CN"}.tag(), Locale{.language = "en", .region = ""}.tag());

  const Policy usual;
  show("policy", name_of(usual.week_start), usual.prefer == Prefer::none, usual.strict,
       usual.nearest_days, usual.fiscal_year_start, usual.fiscal_year_named_by_start,
       usual.vague.recent, usual.vague.latest, usual.vague.current, usual.vague.upcoming,
       usual.vague.soon);
  const Policy by_position{Weekday::sunday, Prefer::past, true, 10,        4,    true,
                           {1, 2, 3, 4, 5}, locale,       "US", calendars, terms};
  show("policy by position", by_position.strict, by_position.nearest_days,
       by_position.fiscal_year_start, by_position.vague.current, by_position.region);
  return {.week_start = Weekday::sunday,
          .prefer = Prefer::future,
          .strict = false,
          .nearest_days = 10,
          .fiscal_year_start = 4,
          .fiscal_year_named_by_start = true,
          .vague = VagueWindows{.recent = 5, .latest = 6, .current = 1, .upcoming = 7, .soon = 3},
          .locale = locale,
          .region = "XX",
          .calendars = calendars,
          .terms = terms};
}

void show_resolution(const Resolution& one) {
  std::string lists;
  for (const Reading& candidate : one.candidates) {
    lists += text_of(candidate) + ';';
  }
  for (const std::string_view policy : one.policies) {
    lists += std::string(policy) + ';';
  }
  for (const Instant time : one.possible_times) {
    lists += format_instant(time) + ';';
  }
  for (const DurationPart& part : one.duration) {
    lists += std::to_string(part.count) + std::string(part.unit) + ';';
  }
  for (const Comparison& comparison : one.comparisons) {
    lists += std::string(comparison.basis) + ' ' + text_of(comparison.reading) + ';';
  }
  show(one.text, name_of(one.status), one.kind ? name_of(*one.kind) : "",
       one.reading ? text_of(*one.reading) : "", lists, one.reason, one.relative,
       one.names_festival, one.misnamed_date ? one.misnamed_date->iso() : "", one.no_such_day,
       one.used("week_start"));
}

void expressions(const TimeContext& context, const Policy& policy) {
  for (const char* text : {"本周", "Friday", "tomorrow at 3", "3 days", "Easter", "February 30",
                           "Friday, August 8, 2026", "next summer"}) {
    show_resolution(resolve(text, context));
  }
  for (const char* text : {"last sprint", "the sale", "FY2026", "recently", "Monday"}) {
    show_resolution(resolve(text, context, policy));
  }
  for (const Mention& mention : scan("上月销售额同比; March and May 2024", context)) {
    show_resolution(mention);
    show("place of " + mention.text, mention.span.begin, mention.span.end, mention.bytes.begin,
         mention.bytes.end, mention.needs_neighbours);
  }
  const AnchoredText anchored = anchor("I moved yesterday, and paint on Friday.", context);
  show("anchor", anchored.text, anchored.unanchored.size(), anchor("Friday", context, policy).text,
       scan("the sale", context, policy).size(), is_chinese("明天"), max_text_bytes);

  const Reading today = *resolve("today", context).reading;
  const Reading later = *resolve("2026-04-07", context).reading;
  const Distance apart = distance(today, later, {}, "CN");
  show("distance", apart.days, apart.exact.count(), *apart.business_days,
       apart.business_days_reason, distance(today, later).days,
       *distance(today, later, policy).business_days);
}

void show_check(std::string_view label, const CheckResult& result) {
  const Finding& first = result.findings.at(0);
  show(label, result.ok(), result.dates.size(), result.findings.size(), name_of(first.code),
       first.text, first.span.begin, first.span.end, text_of(first.found), text_of(first.expected),
       first.tool);
}

void checks(const TimeContext& context, const Policy& policy) {
  const std::string_view question = "What shipped this week?";
  Expectation asked = Expectation::of_question(question, context);
  asked.supply("Planned on 2025-01-06.", context);
  asked.supply("Begun on 2025-02-03.", context, policy);
  show("expectation", text_of(asked.windows.at(0)), asked.mentioned.size(), asked.supplied.size(),
       asked.strict, text_of(Expectation::of_question(question, context, policy).windows.at(0)),
       Expectation::of_question(question, scan(question, context)).windows == asked.windows);

  const Expectation own{.windows = asked.windows, .mentioned = {}, .supplied = {}, .strict = true};
  show_check("answer", check_answer("It shipped on 2024-03-05.", asked, context));
  show_check("strict answer", check_answer("On 2026-04-01.", own, context, policy));
  show_check("tool", check_tool_call("orders", R"({"day": "2024-03-24"})", asked, context));
  show("sound tool", check_tool_call("orders", "{}", {{}, {}, {}, false}, context, policy).ok());
}

// Initialisers fix the names and the order of the members.
void aggregates() {
  const Reading reading{.kind = Kind::range, .grain = Grain::week, .range = {}, .instants = {}};
  const Resolution named{.status = Status::resolved,
                         .text = "named",
                         .kind = Kind::range,
                         .reading = reading,
                         .candidates = {Reading{Kind::date, Grain::day, {}, {}}},
                         .reason = "why",
                         .policies = {"week_start"},
                         .relative = true,
                         .names_festival = false,
                         .possible_times = {wednesday()},
                         .duration = {{.count = 2, .unit = "day"}, {1, "hour"}},
                         .comparisons = {{.basis = "a", .reading = reading}, {"b", reading}},
                         .misnamed_date = Date(),
                         .no_such_day = true};
  show_resolution(named);
  show_resolution({Status::invalid,
                   "by position",
                   {},
                   {},
                   {},
                   "why",
                   {},
                   false,
                   true,
                   {},
                   {},
                   {},
                   Date(),
                   false});
  const Mention mention{named, {1, 2}, {.begin = 3, .end = 4}, true};
  show("mention", mention.span == Span{1, 2}, mention.bytes.begin, mention.needs_neighbours,
       *mention.reading == reading, AnchoredText{"a", {mention}}.text,
       AnchoredText{.text = "b", .unanchored = {}}.text, Distance{1, 2ms, 3, "c"}.exact.count(),
       Distance{.days = 1, .exact = 2ms, .business_days = 3, .business_days_reason = ""}.days,
       BusinessCalendar{{2026}, {}, {}}.years.size(),
       ZoneLookup{ZoneLookup::Kind::skipped, {}, wednesday()}.later == wednesday());
  const Finding finding{.code = FindingCode::wrong_year,
                        .text = "a",
                        .span = {},
                        .found = DateRange{},
                        .expected = {},
                        .tool = "b"};
  show_check("named result", {.dates = {mention}, .findings = {finding}});
  show_check("result by position", {{}, {{FindingCode::wrong_today, "a", {1, 2}, {}, {}, "b"}}});
}

void enumerators() {
  show_names("weekday", {Weekday::monday, Weekday::tuesday, Weekday::wednesday, Weekday::thursday,
                         Weekday::friday, Weekday::saturday, Weekday::sunday});
  show_names("status", {Status::resolved, Status::ambiguous, Status::unsupported, Status::invalid});
  show_names("kind", {Kind::date, Kind::range, Kind::instant, Kind::duration, Kind::recurrence});
  show_names("grain",
             {Grain::second, Grain::minute, Grain::hour, Grain::day, Grain::week, Grain::month,
              Grain::quarter, Grain::half, Grain::year, Grain::decade, Grain::century});
  show_names("finding", {FindingCode::outside_window, FindingCode::wrong_weekday,
                         FindingCode::wrong_today, FindingCode::impossible_date,
                         FindingCode::wrong_year, FindingCode::stale_conclusion});
  show_names("error",
             {ErrorCode::invalid_as_of, ErrorCode::invalid_time_zone, ErrorCode::invalid_locale,
              ErrorCode::invalid_setting, ErrorCode::invalid_request, ErrorCode::invalid_text,
              ErrorCode::invalid_calendar, ErrorCode::unknown_operation, ErrorCode::not_found,
              ErrorCode::limit_exceeded, ErrorCode::store_failed, ErrorCode::invalid_usage,
              ErrorCode::invalid_document, ErrorCode::refused_value, ErrorCode::upstream_failed});
}

void errors() {
  const Error own(ErrorCode::not_found, "mine");
  const std::runtime_error& base = own;
  show("own error", name_of(own.code()), base.what());
  try {
    Zone::parse("CST");
  } catch (const Error& error) {
    show("thrown", name_of(error.code()));
  }
}

void engines() {
  const Engine engine({{"tz", "Asia/Shanghai"}}, std::make_shared<OwnClock>());
  const std::vector<Engine> copies = {engine, Engine(), Engine({{"tz", "UTC"}, {"locale", "en"}})};
  show("run", copies.front().run("resolve", R"({"text": "tomorrow"})"), engine.run("other", "{}"));

  const std::string path = "/v1/chat/completions";
  const std::string messages = R"("messages": [{"role": "user", "content": "Due today?"}]})";
  const Headers headers = {{"authorization", "key"}, {"x-nowline-check", "retry"}};
  const std::unique_ptr<ModelCall> call = engine.begin(path, headers, '{' + messages);
  show("request", call->request_body(), call->request_headers().size(),
       call->request_headers().at("authorization"), engine.begin("/v1/models", {}, "") == nullptr);
  const auto answer = [&call](const std::string& text) {
    return call->finish(200, R"({"choices": [{"message": {"content": ")" + text + R"("}}]})");
  };
  show("retried", !answer("February 30, 2026").has_value());
  show("reply", answer("Nothing.").value());
  for (const auto& [name, value] : call->reply_headers()) {
    show(name, value);
  }

  const auto stream = engine.begin(path, {}, R"({"stream": true, )" + messages);
  const std::string events = "data: {\"choices\": []}\n\ndata: [DONE]\n\n";
  const std::string relayed = stream->relay(events);
  show("stream", relayed + stream->finish_stream() == events);

  const std::unique_ptr<ModelCall> own = std::make_unique<OwnCall>();
  show("own call", own->request_body(), own->request_headers().size(), *own->finish(200, "a"),
       own->relay("b"), own->finish_stream(), own->reply_headers().size());
}

}  // namespace

int main() try {
  const TimeContext context(wednesday(), Zone::parse("Asia/Shanghai"));
  dates();
  zones_and_clocks();
  const Policy policy = own_policy();
  expressions(context, policy);
  checks(context, policy);
  aggregates();
  enumerators();
  errors();
  engines();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
