#include <algorithm>
#include <array>
#include <ctime>
#include <memory>
#include <random>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "nowline/engine.hpp"
#include "stores.hpp"

// Many conversations at once, over replicas of one store, with all that users and operators do.
namespace nowline {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;

struct Wire {
  const char* path;
  const char* turns;
  /// Null if the system prompt is the first message.
  const char* system;
  const char* reply;
};

constexpr std::array<Wire, 3> wires = {{
    {"/v1/chat/completions", "messages", nullptr,
     R"({{"choices": [{{"message": {{"role": "assistant", "content": "{}"}}}}]}})"},
    {"/v1/messages", "messages", "system", R"({{"content": [{{"type": "text", "text": "{}"}}]}})"},
    {"/v1/responses", "input", "instructions",
     R"({{"output": [{{"type": "message", "role": "assistant",
          "content": [{{"type": "output_text", "text": "{}"}}]}}]}})"},
}};
constexpr std::array zones = {"Asia/Shanghai",    "America/New_York", "Australia/Lord_Howe",
                              "America/Santiago", "Asia/Kathmandu",   "UTC"};
// Few, so that conversations often have the same words.
constexpr std::array questions = {"hi", "What is due today?", "And next week?"};

struct Exchange {
  std::string question;
  std::string answer;
  /// The question as the provider saw it.
  json sent;
};

struct Chat {
  const Wire* wire = nullptr;
  Headers headers;
  /// Its answers are all alike, so only its key or its name sets it apart.
  bool terse = false;
  json system;
  std::vector<Exchange> history;
};

// By the C library, which shares no code with the zones under test.
std::string now_line(Instant instant, const std::string& zone) {
  setenv("TZ", zone.c_str(), 1);
  tzset();
  const std::time_t seconds = instant.time_since_epoch() / 1s;
  std::tm local{};
  std::array<char, 64> text{};
  std::strftime(text.data(), text.size(), "%F %A %R", localtime_r(&seconds, &local));
  unsetenv("TZ");
  return fmt::format("<time_note>Now: {} {}", text.data(), zone);
}

class Simulation : public store::StoreContract {
 protected:
  std::size_t below(std::size_t count) { return random_() % count; }

  // With another setting, which would give a new conversation another guard.
  Engine start_replica() {
    auto changed = settings();
    changed.emplace("recent_days", std::to_string(10 + below(20)));
    return Engine(changed, clock_);
  }

  Chat new_chat() {
    Chat chat{.wire = &wires.at(below(wires.size())),
              .headers = {{"x-nowline-time-zone", zones.at(below(zones.size()))},
                          {"authorization", "Bearer shared"}},
              .terse = below(3) == 0};
    if (chat.terse) {
      chat.headers[below(2) == 0 ? "authorization" : "x-nowline-conversation"] =
          std::to_string(++serial_);
    }
    return chat;
  }

  void move_clock() {
    const std::size_t choice = below(1000);
    clock_->advance(choice < 2 ? 9h : choice < 10 ? -20min : std::chrono::seconds(60 + below(300)));
  }

  // Gives the next question.
  std::string change(Chat& chat) {
    auto& history = chat.history;
    const std::size_t choice = below(10);
    if (choice == 0) {
      chat.headers["x-nowline-time-zone"] = zones.at(below(zones.size()));
    } else if (!chat.terse && !history.empty()) {
      if (choice == 1) {  // Regenerated.
        std::string again = history.back().question;
        history.pop_back();
        return again;
      }
      if (choice == 2) {  // Edited.
        history.resize(below(history.size()));
      } else if (choice == 3) {  // A sliding window.
        history.erase(history.begin(), history.begin() + below(history.size()));
      }
    }
    return questions.at(below(questions.size()));
  }

  static json request_of(const Chat& chat, const std::string& question) {
    const auto message = [](const char* role, const std::string& text) {
      return json{{"role", role}, {"content", text}};
    };
    json body;
    json& turns = body[chat.wire->turns];
    if (chat.wire->system == nullptr) {
      turns.push_back(message("system", "Be brief."));
    } else {
      body[chat.wire->system] = "Be brief.";
    }
    for (const Exchange& exchange : chat.history) {
      turns.push_back(message("user", exchange.question));
      turns.push_back(message("assistant", exchange.answer));
    }
    turns.push_back(message("user", question));
    return body;
  }

  void ask(Chat& chat, const Engine& replica, const std::string& question) {
    const Wire& wire = *chat.wire;
    const auto call = replica.begin(wire.path, chat.headers, request_of(chat, question).dump());
    const json sent = json::parse(call->request_body());
    const json& turns = sent[wire.turns];
    const json& system = wire.system == nullptr ? turns[0] : sent[wire.system];

    ASSERT_TRUE(chat.history.empty() || system == chat.system) << system << chat.system;
    std::size_t position = wire.system == nullptr ? 1 : 0;
    for (const Exchange& earlier : chat.history) {
      ASSERT_EQ(turns[position], earlier.sent) << "in " << turns;
      position += 2;
    }
    ASSERT_THAT(turns.back().dump(),
                testing::HasSubstr(now_line(clock_->now(), chat.headers["x-nowline-time-zone"])));

    const std::string answer = chat.terse ? "OK" : fmt::format("Answer #{}", ++serial_);
    ASSERT_TRUE(call->finish(200, fmt::format(fmt::runtime(wire.reply), answer)));
    chat.system = system;
    chat.history.push_back({question, answer, turns.back()});
  }

 private:
  std::mt19937 random_{20260323};  // NOLINT(bugprone-random-generator-seed): failures must repeat.
  std::shared_ptr<ManualClock> clock_ =
      std::make_shared<ManualClock>(parse_instant("2026-03-01T00:00:00Z"));
  int serial_ = 0;
};

TEST_P(Simulation, EachConversationKeepsItsPrefixAndGetsTheRightNote) {
  // A commit to PostgreSQL waits for the disk.
  const std::size_t conversations = GetParam() == "sqlite" ? 3000 : 200;
  std::vector<Engine> replicas = {start_replica(), start_replica(), start_replica()};
  std::vector<Chat> running(30);
  std::ranges::generate(running, [this] { return new_chat(); });

  for (std::size_t begun = 0; begun < conversations && !HasFailure();) {
    Chat& chat = running[below(running.size())];
    if (below(5) == 0) {
      const Chat& other = running[below(running.size())];
      chat = below(3) == 0 && !other.terse ? other : new_chat();  // A copy is a branch.
      ++begun;
    }
    Engine& replica = replicas[below(replicas.size())];
    if (below(100) == 0) {
      replica = start_replica();
    }
    move_clock();
    ask(chat, replica, change(chat));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Simulation, testing::ValuesIn(Simulation::kinds()),
                         [](const auto& kind) { return kind.param; });

}  // namespace
}  // namespace nowline
