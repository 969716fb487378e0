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

  http::Reply send(const TimeContext& context) const {
    const conversation::Protocol& protocol = *endpoint_.protocol;
    const std::string request = to_text(
        protocol.request(endpoint_.model, system_prompt(context), history_, endpoint_.max_tokens));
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
