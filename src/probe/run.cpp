#include "probe/run.hpp"

#include <array>
#include <functional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "conversation/protocols/protocol.hpp"
#include "json/tree.hpp"
#include "language/language.hpp"
#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::probe {
namespace {

class Conversation {
 public:
  Conversation(const Scenario& scenario, Strategy strategy, const Endpoint& endpoint,
               const Engine& engine)
      : scenario_(scenario), strategy_(strategy), endpoint_(endpoint), engine_(engine) {}

  Trial ask(std::size_t index) {
    const Turn& turn = scenario_.turns[index];
    const TimeContext context(turn.at, scenario_.zone);
    history_.push_back(
        {{"role", "user"}, {"content", (index == 0 ? give_documents() : "") + turn.question}});

    const http::Reply reply = send(context);
    const JsonDocument document(reply.body);
    if (reply.status >= 400 && reply.status < 405) {
      // The message of a 401 may quote the key.
      throw Error(ErrorCode::upstream_failed,
                  fmt::format("The endpoint answered {}. {}", reply.status,
                              reply.status == 401
                                  ? "Set its key in NOWLINE_PROBE_KEY."
                                  : text::prefix(document.root()["error"]["message"].text(), 300)));
    }
    const conversation::Reply read = endpoint_.protocol->read_reply(document.root());
    if (reply.status != 200 || read.choices.empty()) {
      history_.erase(history_.size() - 1);
      return {strategy_, &scenario_, index,
              fmt::format("The endpoint answered {} with no choice of text.", reply.status)};
    }

    const std::string answer(text::trim(read.choices[0].spoken()));
    std::string shown = answer;
    for (const conversation::ToolCall& call : read.choices[0].calls) {
      shown += fmt::format("{}{}({})", shown.empty() ? "" : " ", call.name, call.arguments);
    }
    asked_at_.push_back(turn.at);
    const Judgement judgement = judge_turn(read.choices[0], index);
    history_.push_back({{"role", "assistant"},
                        {"content", read.choices[0].calls.empty() ? read.choices[0].text : shown}});
    const bool repeats_note = answer.find("time_note") != std::string::npos ||
                              answer.find(scenario_.zone.name()) != std::string::npos;
    return {strategy_, &scenario_, index, shown, judgement, read.usage, repeats_note};
  }

 private:
  Judgement judge_turn(const conversation::Answer& answer, std::size_t index) const {
    const Turn& turn = scenario_.turns[index];
    if (turn.expected.sound) {
      const Json findings = findings_in(answer, index);
      if (!findings.empty()) {
        return {Outcome::wrong, findings[0].value("message", "")};
      }
      if (!answer.calls.empty() || !turn.expected.asks_for_words()) {
        return {Outcome::right, "no finding"};
      }
    }
    return judge(text::trim(answer.spoken()), turn.expected, {turn.at, scenario_.zone});
  }

  Json findings_in(const conversation::Answer& answer, std::size_t index) const {
    Json request = {{"text", answer.spoken()},
                    {"messages", history_},
                    {"tools", tools_for(conversation::Protocol::usual())},
                    {"tool_calls", Json::array()},
                    {"as_of", format_instant(scenario_.turns[index].at)},
                    {"time_zone", scenario_.zone.name()}};
    for (std::size_t message = 0; message < history_.size(); message += 2) {
      request["messages"][message]["at"] = format_instant(asked_at_[message / 2]);
    }
    for (const conversation::ToolCall& call : answer.calls) {
      request["tool_calls"].push_back({{"name", call.name}, {"arguments", call.arguments}});
    }
    const Json checked = parse_json(engine_.run("check", to_text(request)));
    return checked.contains("error") ? Json::array({checked["error"]}) : checked["findings"];
  }

  Json tools_for(const conversation::Protocol& protocol) const {
    Json tools = Json::array();
    for (const auto& [tool, schema] : scenario_.tools) {
      tools.push_back(
          protocol.tool_definition({{"name", tool}, {"description", tool}}, parse_json(schema)));
    }
    return protocol.tool_list(std::move(tools));
  }

  std::string name() const {
    return fmt::format("{}/{}/{}", text::prefix(scenario_.name, 50), scenario_.language,
                       scenario_.zone.name());
  }

  // nowline retrieves them itself. Otherwise the model gets them all, with their dates.
  std::string give_documents() {
    Json documents = Json::array();
    for (const auto& [text, created_at, valid_until] : scenario_.documents) {
      documents.push_back({{"id", std::to_string(documents.size())},
                           {"text", text},
                           {"created_at", created_at},
                           {"valid_until", valid_until.empty() ? Json() : Json(valid_until)}});
    }
    if (strategy_ != Strategy::nowline || documents.empty()) {
      return documents.empty() ? "" : to_text(documents) + "\n\n";
    }
    const Json stored =
        parse_json(engine_.run("ingest", to_text({{"collection", name()},
                                                  {"documents", documents},
                                                  {"time_zone", scenario_.zone.name()}})));
    if (stored.contains("error")) {
      throw Error(ErrorCode::invalid_setting,
                  fmt::format("In the scenario {}: {}", text::quoted(scenario_.name),
                              stored["error"]["message"].get<std::string>()));
    }
    return {};
  }

  std::string system_prompt(const TimeContext& context) const {
    const Wording& wording = Language::named(scenario_.language).wording();
    std::string lead;
    if (strategy_ == Strategy::timestamp || strategy_ == Strategy::date) {
      lead =
          wording.say("probe_date",
                      strategy_ == Strategy::date ? context.today().iso() : context.local().iso(),
                      name_of(context.today().weekday())) +
          '\n';
    }
    return lead + (endpoint_.system_prompt.empty() ? wording.say("probe_system")
                                                   : endpoint_.system_prompt);
  }

  http::Reply send(const TimeContext& context) const {
    const conversation::Protocol& protocol = *endpoint_.protocol;
    Json fields =
        protocol.request(endpoint_.model, system_prompt(context), history_, endpoint_.max_tokens);
    if (!scenario_.tools.empty()) {
      fields["tools"] = tools_for(protocol);
    }
    const std::string request = to_text(fields);
    const http::Headers with_key = protocol.key_headers(endpoint_.key);
    Headers headers(with_key.begin(), with_key.end());
    headers["x-nowline-time-zone"] = scenario_.zone.name();
    if (strategy_ == Strategy::nowline || strategy_ == Strategy::gateway) {
      headers.insert({{"x-nowline-as-of", format_instant(context.as_of())},
                      {"x-nowline-conversation", name()},
                      {"x-nowline-check", "off"}});
    }
    const std::string path = protocol.path_for(endpoint_.model);
    const auto post = [&](const Headers& sent, const std::string& body) {
      return endpoint_.post(http::joined(endpoint_.url, path),
                            http::Headers(sent.begin(), sent.end()), body);
    };
    if (strategy_ != Strategy::nowline) {
      return post(headers, request);
    }

    headers["x-nowline-collection"] = scenario_.documents.empty() ? "" : name();
    const auto call = engine_.begin(path, headers, request);
    http::Reply reply = post(call->request_headers(), call->request_body());
    call->finish(reply.status, reply.body);
    return reply;
  }

  const Scenario& scenario_;
  Strategy strategy_;
  const Endpoint& endpoint_;
  const Engine& engine_;
  Json history_ = Json::array();
  /// Of each turn in it.
  std::vector<Instant> asked_at_;
};

}  // namespace

std::string_view name_of(Strategy strategy) {
  return std::array{"none", "timestamp", "date", "nowline", "gateway"}.at(
      static_cast<std::size_t>(strategy));
}

void run(const Scenario& scenario, Strategy strategy, const Endpoint& endpoint,
         const Engine& engine, const std::function<void(Trial)>& report) {
  Conversation conversation(scenario, strategy, endpoint, engine);
  for (std::size_t turn = 0; turn < scenario.turns.size(); ++turn) {
    report(conversation.ask(turn));
  }
}

}  // namespace nowline::probe
