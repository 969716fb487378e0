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

    const ops::HttpReply reply = send(context);
    const JsonDocument document(reply.body);
    if (reply.status >= 400 && reply.status < 405) {
      // The message of a 401 may quote the key.
      throw Error(ErrorCode::upstream_failed,
                  fmt::format("The endpoint answered {}. {}", reply.status,
                              reply.status == 401
                                  ? "Set its key in NOWLINE_PROBE_KEY."
                                  : text::prefix(document.root()["error"]["message"].text(), 300)));
    }
    const auto& protocol = endpoint_.anthropic ? conversation::Protocol::anthropic()
                                               : conversation::Protocol::openai_chat();
    const conversation::Reply read = protocol.read_reply(document.root());
    if (reply.status != 200 || read.choices.empty()) {
      history_.erase(history_.size() - 1);
      return {strategy_, &scenario_, index,
              fmt::format("The endpoint answered {} with no choice of text.", reply.status)};
    }

    const std::string answer(text::trim(read.choices[0].spoken()));
    history_.push_back({{"role", "assistant"}, {"content", read.choices[0].text}});
    const bool repeats_note = answer.find("time_note") != std::string::npos ||
                              answer.find(scenario_.zone.name()) != std::string::npos;
    return {strategy_,  &scenario_,  index, answer, judge(answer, turn.expected, context),
            read.usage, repeats_note};
  }

 private:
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

  std::string body_at(const TimeContext& context) const {
    Json body = {{"model", endpoint_.model}, {"messages", history_}};
    if (endpoint_.anthropic) {
      body.update({{"system", system_prompt(context)},
                   {"max_tokens", endpoint_.max_tokens > 0 ? endpoint_.max_tokens : 1024}});
      return to_text(body);
    }
    body["messages"].insert(body["messages"].begin(),
                            Json{{"role", "system"}, {"content", system_prompt(context)}});
    if (endpoint_.max_tokens > 0) {
      body["max_completion_tokens"] = endpoint_.max_tokens;
    }
    return to_text(body);
  }

  ops::HttpReply send(const TimeContext& context) const {
    Headers headers = {{endpoint_.anthropic ? "x-api-key" : "authorization",
                        (endpoint_.anthropic ? "" : "Bearer ") + endpoint_.key},
                       {"x-nowline-time-zone", scenario_.zone.name()}};
    if (endpoint_.anthropic) {
      headers["anthropic-version"] = "2023-06-01";
    }
    if (strategy_ == Strategy::nowline || strategy_ == Strategy::gateway) {
      headers.insert({{"x-nowline-as-of", format_instant(context.as_of())},
                      {"x-nowline-conversation", name()},
                      {"x-nowline-check", "off"}});
    }
    const std::string path = endpoint_.anthropic ? "/messages" : "/chat/completions";
    const auto post = [&](const Headers& sent, const std::string& body) {
      return endpoint_.post(endpoint_.url + path, {sent.begin(), sent.end()}, body);
    };
    if (strategy_ != Strategy::nowline) {
      return post(headers, body_at(context));
    }

    headers["x-nowline-collection"] = scenario_.documents.empty() ? "" : name();
    const auto call = engine_.begin(path, headers, body_at(context));
    ops::HttpReply reply = post(call->request_headers(), call->request_body());
    call->finish(reply.status, reply.body);
    return reply;
  }

  const Scenario& scenario_;
  Strategy strategy_;
  const Endpoint& endpoint_;
  const Engine& engine_;
  Json history_ = Json::array();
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
