#include <algorithm>
#include <array>
#include <ctime>
#include <random>

#include "adapters/operations.hpp"
#include "conversation/simulated_chat.hpp"
#include "ops/local_driver.hpp"
#include "stores.hpp"
#include "text/text.hpp"

// Many conversations at once, over replicas of one store, with all that clients, users and
// operators do. NOWLINE_SIMULATED_REQUESTS makes a run longer, and NOWLINE_SIMULATION_SEED another.
namespace nowline::simulation {
namespace {

using namespace std::chrono_literals;
using call::Need;

constexpr std::array zones = {"Asia/Shanghai",    "America/New_York", "Australia/Lord_Howe",
                              "America/Santiago", "Asia/Kathmandu",   "UTC"};
// Few, so that conversations often have the same words.
constexpr std::array questions = {"hi", "What is due today?", "Agreed?\r\nAnd next week?"};
constexpr std::string_view filler =
    " It goes on for a while, as answers do.\nThe second line says no more than the first, but "
    "takes rather longer about it. It is due on Monday, 4 March 2026.";

constexpr std::size_t cramped_bytes = 100'000;

std::int64_t from_environment(const char* name, std::int64_t usual) {
  const char* value = std::getenv(name);
  return value == nullptr ? usual : text::integer(value).value();
}

// By the C library, which shares no code with the zones under test.
std::string now_line(Instant instant, std::string_view zone) {
  setenv("TZ", std::string(zone).c_str(), 1);
  tzset();
  const std::time_t seconds = instant.time_since_epoch() / 1s;
  std::tm local{};
  std::array<char, 64> text{};
  std::strftime(text.data(), text.size(), "%F %A %R", localtime_r(&seconds, &local));
  unsetenv("TZ");
  return fmt::format("<time_note>Now: {} {}", text.data(), zone);
}

int failures() {
  return testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count();
}

std::string without_passages(const std::string& note) {
  const std::size_t begin = note.find("\n{");
  return begin == std::string::npos ? note
                                    : note.substr(0, note.rfind('\n', begin - 1)) + "</time_note>";
}

std::string without_time_of_day(std::string note) {
  if (const std::size_t gap = note.find("\nThe previous turn"); gap != std::string::npos) {
    note.erase(gap, note.find_first_of("\n<", gap + 1) - gap);
  }
  const std::size_t colon = note.find(':', std::string_view("<time_note>Now:").size());
  return colon == std::string::npos ? note : note.erase(colon - 2, 5);
}

class Simulation : public store::StoreContract {
 protected:
  void run() {
    // A commit to PostgreSQL waits for the disk.
    const std::int64_t requests =
        from_environment("NOWLINE_SIMULATED_REQUESTS", GetParam() == "sqlite" ? 5000 : 1000);
    std::ranges::generate(replicas_, [this] { return start_replica(); });
    cold_store_ = open_again();
    cramped_store_ = open_again({0, 0}, cramped_bytes / 4);
    renew_collection();
    std::vector<Chat> running(30);
    std::ranges::generate(running, [this] { return new_chat(); });

    for (std::int64_t request = 0; request < requests && failures() < 50; ++request) {
      operate();
      Chat& chat = running[below(running.size())];
      if (one_in(8)) {
        const Chat& other = running[below(running.size())];
        chat = one_in(3) ? other : new_chat();  // A copy is a branch.
      }
      const int before = failures();
      ask(chat);
      if (failures() > before) {
        ++tally_["BROKEN RULES"];
        chat = new_chat();
      }
    }
    for (const auto& [name, count] : tally_) {
      fmt::print("{:>10} {}\n", count, name);
    }
    EXPECT_GT(tally_["replies with findings"], requests / 100);
    EXPECT_GT(tally_["lookups that took ancestors from the cache"], requests / 100);
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  bool happens(const char* name, std::size_t rarity) {
    return one_in(rarity) && ++tally_[name] > 0;
  }

  // With another setting, which would give a new conversation another guard.
  std::unique_ptr<ops::Service> start_replica() {
    Settings own = settings();
    own.policy.vague.recent = static_cast<int>(10 + below(20));
    own.audit_retention_days = 1;
    auto replica = std::make_unique<ops::Service>(own, clock_);
    replica->store.open();
    return replica;
  }

  void renew_collection() {
    if (generation_++ > 0) {
      adapters::run(*replicas_[0], R"({"collection": "shop", "all": true})", "delete");
    }
    adapters::run(*replicas_[0], R"({"collection": "shop", "documents": [{"id": "a",
                "created_at": "2026-01-01", "text": "The rent is due."}]})",
                  "ingest");
  }

  void operate() {
    if (happens("restarts", 100)) {
      replicas_.at(below(replicas_.size())) = start_replica();
    }
    if (happens("deleted collections", 1000)) {
      renew_collection();
    }
    if ((fails_reads_ || delays_writes_) && one_in(20)) {
      fails_reads_ = delays_writes_ = false;
      std::ranges::for_each(std::exchange(delayed_, {}),
                            [this](const auto& batch) { write(batch); });
    } else if (happens("store faults", 300)) {
      fails_reads_ = one_in(2);
      delays_writes_ = !fails_reads_ || one_in(2);
    }
    const bool goes_back = !delays_writes_ && delayed_.empty() && one_in(100);
    clock_.advance(one_in(500) ? 9h : goes_back ? -20min : std::chrono::seconds(30 + below(200)));
  }

  Chat new_chat() {
    Chat chat{.wire = &wires().at(below(wires().size())),
              .headers = {{"x-nowline-time-zone", zones.at(below(zones.size()))},
                          {"authorization", "Bearer shared"}},
              .system = one_in(2) ? "Be brief." : "You sell tea.",
              .terse_answers = happens("twins", 3) ? 2 : 0};
    if (one_in(4)) {
      chat.headers.set(one_in(2) ? "authorization" : "x-nowline-conversation",
                       std::to_string(below(50)));
    }
    if (happens("greetings", 4)) {
      chat.greeting = one_in(2) ? "Hello, Ann." : "Hello, Bob.";
    }
    if (chat.terse_answers == 0 && happens("readers of a collection", 8)) {
      chat.headers.set("x-nowline-collection", "shop");
    }
    if (happens("histories from elsewhere", 10)) {
      chat.turns.push_back({"hi", fmt::format("{:08} from elsewhere", ++serial_)});
    }
    return chat;
  }

  // What clients do to the turns that they keep.
  void rework(Chat& chat) {
    auto& turns = chat.turns;
    const auto cut = turns.begin() + static_cast<std::ptrdiff_t>(below(turns.size()));
    // What is kept has to tell whose it is, and begin where a person's messages do.
    const bool may_cut = turns.back().is_distinct && turns.back().is_whole &&
                         cut != turns.begin() && (cut - 1)->answer && !(cut - 1)->calls_tool;
    if (turns.back().is_whole && happens("changes of zone", 20)) {
      chat.headers.set("x-nowline-time-zone", zones.at(below(zones.size())));
      chat.has_shifted = true;
    } else if (happens("edits and regenerations", 8)) {
      turns.erase(one_in(2) ? cut : turns.end() - 1, turns.end());
      while (chat.has_shifted && !turns.empty() && !turns.back().is_whole) {
        turns.pop_back();
      }
    } else if (may_cut && happens("sliding windows", 5)) {
      turns.erase(turns.begin(), cut);
      chat.greeting.reset();
      chat.has_shifted = true;
    } else if (may_cut && happens("summaries", 5)) {
      Turn summary{fmt::format("So far: {:08}", ++serial_)};
      summary.answer = one_in(2) ? std::optional("Understood.") : std::nullopt;
      const bool keeps_first = turns.front().is_distinct && !turns.front().calls_tool && one_in(2);
      turns.insert(turns.erase(turns.begin() + (keeps_first ? 1 : 0), cut), summary);
      chat.has_shifted = true;
    } else if (happens("changes of line ends", 10)) {
      std::ranges::for_each(turns, [](Turn& turn) { std::erase(turn.question, '\r'); });
    }
  }

  void ask(Chat& chat) {
    const bool is_during_fault = fails_reads_ || delays_writes_;
    if (!chat.turns.empty() && !is_during_fault && !chat.is_recovering) {
      rework(chat);
    }
    const bool is_result = !chat.turns.empty() && chat.turns.back().calls_tool;
    if (!is_result && happens("two messages in a row", 10)) {
      chat.turns.push_back({fmt::format("I am {:08}, and come tomorrow.", ++serial_)});
    }
    chat.turns.push_back({is_result ? R"([{"id": "e1", "start": "2026-03-04T09:00"}])"
                                    : questions.at(below(questions.size()))});
    if (!is_result && happens("prefills that get an empty reply", 25)) {
      chat.turns.back().answer = fmt::format("{:08} begins it", ++serial_);
      exchange(chat, false, [&](call::Call& call) { reply_with(call, chat, ""); });
      clock_.advance(one_in(20) ? 72h : 1min);
    }

    Turn& turn = chat.turns.back();
    const bool is_streamed = !turn.answer && one_in(2);
    turn.is_distinct = turn.is_whole = chat.terse_answers-- <= 0;
    std::string said = turn.is_distinct ? fmt::format("{:08}{}", ++serial_, filler) : "OK";
    std::optional<std::string> kept = turn.answer.value_or("") + said;
    if (turn.is_distinct && !turn.answer && happens("answers whose thinking is stripped", 10)) {
      said = "<thinking>Let me see.</thinking>\r\n" + said;
    }

    if (is_streamed && turn.is_distinct && !is_result && happens("presses of Stop", 6)) {
      const std::size_t seen = said.size() - below(filler.size() - 20);
      exchange(chat, true,
               [&](call::Call& call) { stream(call, chat, said.substr(0, seen), false); });
      kept = one_in(3) ? std::nullopt : std::optional(kept->substr(0, 9 + below(12)));
      turn.is_distinct = kept.has_value();
      turn.is_whole = false;
    } else if (is_streamed) {
      exchange(chat, true, [&](call::Call& call) { stream(call, chat, said, true); });
    } else if (chat.wire == wires().data() && turn.is_distinct && !turn.answer &&
               happens("tool calls", 3)) {
      exchange(chat, false, [&](call::Call& call) { call_tool(call, serial_); });
      kept = fmt::format(R"({{ "b": {}, "day": "2026-03-04" }})", serial_);
      turn.calls_tool = true;
      turn.is_whole = false;
    } else {
      exchange(chat, false, [&](call::Call& call) { reply_with(call, chat, said); });
    }
    turn.answer = kept;
  }

  static void reply_with(call::Call& call, const Chat& chat, const std::string& said) {
    call.on_head({200});
    call.on_bytes(fmt::format(fmt::runtime(chat.wire->reply), json_string(said)), true);
  }

  static void call_tool(call::Call& call, int argument) {
    call.on_head({200});
    call.on_bytes(
        fmt::format(R"({{"choices": [{{"message": {{"tool_calls": [{{"id": "1", "function":
                              {{"name": "f", "arguments": "{{\"day\":\"2026-03-04\",\"b\":{}}}"}}}}]}}}}]}})",
                    argument),
        true);
  }

  static void stream(call::Call& call, const Chat& chat, const std::string& said, bool ends) {
    call.on_head({.status = 200, .headers = {{"content-type", "text/event-stream"}}});
    const std::string delta = fmt::format(fmt::runtime(chat.wire->delta), json_string(said));
    call.on_bytes("data: " + delta + "\n\n" + (ends ? chat.wire->last_events : ""), ends);
  }

  void exchange(Chat& chat, bool is_streamed, const std::function<void(call::Call&)>& answer) {
    ops::Service& replica = *replicas_.at(below(replicas_.size()));
    auto request = call::Request::read(
        replica.settings, clock_.now(),
        conversation::Protocol::route_of(chat.wire->path, false).value(), chat.headers);
    request.body = chat.body(is_streamed);
    request.may_read_passages = !request.collection.empty() && !happens("readers with no token", 5);
    request.collection.resize(request.may_read_passages ? request.collection.size() : 0);

    // Their bytes and findings are compared, and nothing of theirs is stored.
    const Outcome cold = play(request, replica, *cold_store_, nullptr, answer);
    const Outcome evicted = play(request, replica, *cramped_store_, &cramped_cache_, answer);
    const Outcome warm =
        play(request, replica, replica.store, replica.storage->cache.get(), answer);

    SCOPED_TRACE(request.body);
    for (const Outcome* other : {&warm, &evicted}) {
      ASSERT_EQ(other->sent, cold.sent);
      ASSERT_EQ(other->checked, cold.checked);
    }
    tally_["replies with findings"] += warm.has_findings ? 1 : 0;
    tally_["lookups that took ancestors from the cache"] += warm.took_ancestors ? 1 : 0;
    judge(chat, Additions::in(warm.sent, chat), request.may_read_passages);
  }

  struct Outcome {
    std::string sent;
    std::string checked;
    bool has_findings = false;
    bool took_ancestors = false;
  };

  Outcome play(call::Request request, ops::Service& replica, store::Store& ledger,
               call::Cache* cache, const std::function<void(call::Call&)>& answer) {
    request.cache = cache;
    call::Call call(replica.settings, std::move(request));
    store::Deadline patient(replica.settings.store_deadline_ms);
    Outcome outcome;
    for (Need need = call.need(); need != Need::nothing; need = call.need()) {
      if (need == Need::work) {
        call.work();
      } else if (need == Need::entries) {
        conversation::Found found = fails_reads_
                                        ? conversation::Found{.failure = "The store is away."}
                                        : ledger.find(call.take_lookup(), patient);
        outcome.took_ancestors = !found.ancestors.empty();
        call.on_entries(std::move(found));
      } else if (need == Need::passages) {
        ops::search_for(call, replica)().give_to(call);
      } else if (need == Need::send) {
        outcome.sent = joined(call.request_body());
        answer(call);
      } else if (need == Need::bytes) {
        call.on_break(call::client_left, "Stop.");
      } else if (need == Need::deliver) {
        call.take_delivery();
      } else if (call::Batch batch = call.take_batch(); &ledger != &replica.store) {
        continue;
      } else if (delays_writes_) {
        delayed_.push_back(std::move(batch));
      } else {
        write(ledger, std::move(batch));
      }
    }
    outcome.checked = json::text_of(static_cast<const shapes::Checked&>(call.record()));
    outcome.has_findings = !call.record().findings.empty();
    return outcome;
  }

  // The rules under "What always holds" in docs/gateway.md.
  void judge(Chat& chat, const Additions& added, bool may_read) {
    const bool is_during_fault = fails_reads_ || delays_writes_;
    chat.has_met_fault = chat.has_met_fault || is_during_fault;
    ++tally_[is_during_fault ? "requests during a fault" : "requests"];

    const std::size_t newest = chat.turns.size() - 1;
    if (newest == 0 || !chat.turns[newest - 1].calls_tool || !added.notes.back().empty()) {
      ASSERT_THAT(added.notes.back(),
                  testing::StartsWith(now_line(clock_.now(), chat.headers["x-nowline-time-zone"])));
    }
    bool is_sure = false;
    for (std::size_t index = newest; index-- > 0;) {
      SCOPED_TRACE(index);
      is_sure = is_sure || chat.turns[index].is_distinct;
      judge_earlier(chat, chat.turns[index], added.notes[index], is_sure, may_read);
    }

    const auto pinned =
        std::find_if(chat.turns.rbegin() + 1, chat.turns.rend(),
                     [](const Turn& turn) { return turn.is_distinct && turn.guard; });
    if (pinned != chat.turns.rend() && !is_during_fault) {
      ASSERT_EQ(added.guard, pinned->guard);
    }
    chat.turns.back().guard = is_during_fault ? std::nullopt : std::optional(added.guard);
    chat.is_recovering = is_during_fault;
    chat.turns.back().own = added.notes.back();
    chat.turns.back().generation = generation_;
  }

  void judge_earlier(const Chat& chat, Turn& turn, const std::string& note, bool is_sure,
                     bool may_read) {
    const bool may_quote = may_read && turn.generation == generation_;
    const auto readable = [may_quote](const std::string& whole) {
      return may_quote ? whole : without_passages(whole);
    };
    const std::string own = readable(turn.own.value_or(""));
    ASSERT_TRUE(may_read || note == without_passages(note)) << "Passages have leaked: " << note;

    if (turn.is_distinct || !turn.own) {
      if (!note.empty() || !(fails_reads_ || delays_writes_)) {
        ASSERT_EQ(note, own);
      }
      tally_["earlier notes put back"] += note.empty() ? 0 : 1;
    } else if (!chat.has_met_fault) {
      // Nothing of its own tells it from a twin's turn.
      if (!note.empty()) {
        ASSERT_EQ(without_time_of_day(note), without_time_of_day(own));
      }
      if (is_sure && turn.sent) {
        ASSERT_EQ(without_passages(note), *turn.sent);
      }
      turn.sent = without_passages(note);
      ++tally_[note == own    ? "earlier notes put back"
               : note.empty() ? "twins' notes withheld"
                              : "twins' notes with another time of day"];
    }
  }

  std::mt19937 random_ = std::mt19937(from_environment("NOWLINE_SIMULATION_SEED", 20260323));
  ManualClock clock_{parse_instant("2026-03-01T00:00:00Z")};
  std::array<std::unique_ptr<ops::Service>, 3> replicas_;
  std::unique_ptr<store::Store> cold_store_;
  /// Each has room for a few conversations.
  std::unique_ptr<store::Store> cramped_store_;
  call::Cache cramped_cache_{cramped_bytes};
  int serial_ = 0;
  int generation_ = 0;
  bool fails_reads_ = false;
  bool delays_writes_ = false;
  std::vector<call::Batch> delayed_;
  std::map<std::string, std::int64_t> tally_;
};

TEST_P(Simulation, EachConversationKeepsItsPrefixAndGetsTheRightNote) {
  run();
}

INSTANTIATE_TEST_SUITE_P(Each, Simulation, testing::ValuesIn(Simulation::kinds()),
                         [](const auto& kind) { return kind.param; });

}  // namespace
}  // namespace nowline::simulation
