#include <algorithm>
#include <thread>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "audit/record.hpp"
#include "cli/arguments.hpp"
#include "files/text_file.hpp"
#include "server/scripted_model.hpp"
#include "server/server.hpp"
#include "text/text.hpp"

namespace nowline::cli {
namespace {

using namespace std::chrono_literals;

struct Line {
  std::chrono::minutes from_midnight;
  std::string question;
  std::string answer;
};

std::vector<Line> script_for(Date today) {
  const auto spelled = [](Date date) {
    return fmt::format("{}, {}", name_of(date.weekday()), date.iso());
  };
  return {{-15min, "What is today's date?", "Today is " + spelled(today - 1) + '.'},
          {-2min, "Is my order due tomorrow?", "Yes, it is due on " + spelled(today) + '.'},
          {2min, "What is today's date now?", "Today is " + spelled(today) + '.'},
          {5min, "What shipped this week?",
           "Version 2 shipped on " + today.plus_months(-24).iso() + '.'}};
}

constexpr std::string_view booking = "Book the dentist for an hour at my first free time tomorrow.";
constexpr std::string_view calendar_tool =
    R"([{"type": "function", "function": {"name": "create_event", "parameters": {"type": "object", "properties": {"start": {"type": "string"}, "minutes": {"type": "integer"}}}}}])";

Json calling(std::string_view tool, const std::string& arguments) {
  const Json call = {
      {"id", tool}, {"type", "function"}, {"function", {{"name", tool}, {"arguments", arguments}}}};
  return {{"role", "assistant"}, {"tool_calls", Json::array({call})}};
}

// A model that books over a meeting, until it is told.
std::vector<std::string> bookings_for(Date today) {
  return {fmt::format(R"({{"start": "{}T10:00", "minutes": 60}})", (today + 1).iso()),
          fmt::format(R"({{"start": "{}T11:30", "minutes": 60}})", (today + 1).iso())};
}

void play_booking(ops::Service& service, const std::string& url, const TimeContext& then) {
  const std::string day = fmt::format(R"({{"date": "{}"}})", (then.today() + 1).iso());
  constexpr std::string_view events = "09:00-09:30 Standup\n10:00-11:30 Design review";
  const Json messages = {{{"role", "system"}, {"content", "Book only between 9am and 6pm."}},
                         {{"role", "user"}, {"content", booking}},
                         calling("list_events", day),
                         {{"role", "tool"}, {"tool_call_id", "list_events"}, {"content", events}}};
  service.post(
      url + "/v1/chat/completions",
      {{"x-nowline-as-of", format_instant(then.as_of())},
       {"x-nowline-conversation", "demo"},
       {"x-nowline-check", "block"}},
      to_text(
          {{"model", "scripted"}, {"messages", messages}, {"tools", parse_json(calendar_tool)}}));
  const auto record = audit::Record::read(service.store.records({.limit = 1}).at(0).json);
  const std::vector<std::string> calls = bookings_for(then.today());
  fmt::print(
      "\n{}  user: {}\n       model: list_events({})\n       tool: {}\n{}\n       model: "
      "create_event({})\n",
      then.local().clock().substr(0, 5), booking, day, fmt::join(text::split(events, '\n'), "; "),
      record.note, calls.front());
  for (const shapes::Finding& finding : record.retried_findings) {
    fmt::print("       stopped: {} {} The first free time is {}.\n", finding.message,
               std::string_view(finding.because), std::string_view(finding.right));
    fmt::print("       model, asked again: create_event({})\n", calls.back());
  }
}

void add_memory_and_documents(ops::Service& service, const TimeContext& evening) {
  const auto ago = [&evening](int days) { return (evening.today() - days).iso(); };
  const Json values = {{"last_intent", "data_review"},
                       {"last_key_conclusion", "Returns rose 12% after the sizing chart changed."},
                       {"last_data_range", "past 7 days"},
                       {"moved", "The warehouse moved yesterday."}};
  adapters::run(service,
                to_text({{"conversation", "demo"},
                         {"values", values},
                         {"lifetimes", {{"moved", "lasting"}}},
                         {"as_of", format_instant(evening.as_of())}}),
                "remember");

  const Json documents = {
      {{"id", "refunds-1"},
       {"text", "The refund policy allows returns within 30 days."},
       {"created_at", ago(900)}},
      {{"id", "refunds-2"},
       {"text", "The refund policy allows returns within 14 days."},
       {"created_at", ago(120)}},
      {{"id", "winter"},
       {"text", "Gifts get a refund for 60 days under the holiday policy."},
       {"created_at", ago(420)},
       {"valid_until", ago(330)}},
      {{"id", "shipping"},
       {"text", "Shipping is free above 50 euros, and a late parcel earns a refund."},
       {"created_at", ago(20)},
       {"valid_until", ago(-60)}}};
  adapters::run(service, to_text({{"collection", "policies"}, {"documents", documents}}), "ingest");
}

void play(ops::Service& service, const std::string& url, const std::vector<Line>& script,
          Instant midnight) {
  const Zone& zone = *service.settings.zone;
  fmt::print(
      "A conversation over midnight, through the real gateway. The model's replies and its "
      "token\ncounts are scripted.\n");
  Json messages = Json::array();
  for (const auto& [from_midnight, question, answer] : script) {
    messages.push_back({{"role", "user"}, {"content", question}});
    service.post(url + "/v1/chat/completions",
                 {{"x-nowline-as-of", format_instant(midnight + from_midnight)},
                  {"x-nowline-conversation", "demo"}},
                 to_text({{"model", "scripted"}, {"messages", messages}}));
    messages.push_back({{"role", "assistant"}, {"content", answer}});

    const auto record = audit::Record::read(service.store.records({.limit = 1}).at(0).json);
    fmt::print("\n{}  user: {}\n{}\n       model: {}\n",
               zone.at(midnight + from_midnight).clock().substr(0, 5), question, record.note,
               answer);
    for (const shapes::Finding& finding : record.findings) {
      fmt::print("       flagged: {}\n", finding.message);
    }
  }
  play_booking(service, url, {midnight + 8min, zone});
  add_memory_and_documents(service, {midnight - 15min, zone});
  fmt::print("\nThe inspector is at {}/#requests  (Ctrl-C stops it, and keeps nothing.)\n", url);
  std::fflush(stdout);
}

}  // namespace

int run_demo(ops::Service& service, Arguments& /*arguments*/) {
  const Zone zone = *service.settings.zone;
  // The latest midnight whose conversation is over.
  const Date today = zone.at(service.settings.now.value_or(service.clock.now()) - 10min).date;
  const std::vector<Line> script = script_for(today);
  std::vector<std::string> answers;
  std::ranges::transform(script, std::back_inserter(answers), [](const Line& line) {
    return to_text({{"role", "assistant"}, {"content", line.answer}});
  });
  for (const std::string& arguments : bookings_for(today)) {
    answers.push_back(to_text(calling("create_event", arguments)));
  }
  const server::ScriptedModel model(answers);

  const files::ScratchFolder folder;
  ops::Service own({.now = service.settings.now,
                    .zone = zone,
                    .data_dir = folder.path(),
                    .keep_text = true,
                    .allow_as_of = true,
                    .listen = service.settings.listen,
                    .upstream = model.url(),
                    .log_level = "error"},
                   service.clock);
  own.post = service.post;
  std::jthread player;
  server::serve(own, [&](const std::string& url) {
    player = std::jthread([&, url] {
      try {
        play(own, url, script, zone.start_of(today));
      } catch (const std::exception& error) {
        fmt::print(stderr, "nowline: {}\n", error.what());
      }
    });
  });
  return 0;
}

}  // namespace nowline::cli
