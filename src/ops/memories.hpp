#pragma once

#include "memory/age.hpp"
#include "memory/intent.hpp"
#include "ops/operation.hpp"

template <>
struct nowline::json::As<nowline::memory::Standing> : ByName<memory::Standing::timeless> {};

namespace nowline::ops {

constexpr std::string_view conversation_help = "The conversation's name";

struct Variables {
  struct Variable {
    static constexpr std::string_view type_name = "Variable";
    json::Any value;
    Instant updated_at;
    bool stale = false;
    std::string lifetime;
    std::optional<DateRange> range;
    /// For a lasting text, as `age` gives them.
    std::optional<memory::Standing> status;
    std::optional<std::string> text;
    NOWLINE_FIELDS(value, updated_at, stale, lifetime, range, status, text)
  };

  std::string conversation;
  json::Map<Variable> values;
  NOWLINE_FIELDS(conversation, values)
};

struct Remember {
  static constexpr About about{
      "remember", "Store a conversation's variables",
      R"(nowline remember chat-7 '{"last_intent": "data_review", "last_data_range": "近7天"}')"};
  std::string conversation;
  json::Object values;
  std::optional<json::Map<std::string>> lifetimes;
  json::IfAny<std::string> user;
  NOWLINE_PARAMETERS((conversation, conversation_help), (values, "The values, by key"),
                     (lifetimes,
                      "For keys of your own: \"day\", \"lasting\" or a duration, by key"),
                     (user, "The end user whose they are, for export_user and erase_user"))

  Variables run(Context& context) const;
};

struct Recall {
  static constexpr About about{
      "recall", "Give a conversation's variables, and a prompt block that quotes them",
      "nowline recall chat-7 --tz Asia/Shanghai"};
  std::string conversation;
  NOWLINE_PARAMETERS((conversation, conversation_help))

  struct Result : Variables {
    std::string prompt;
    NOWLINE_FIELDS_AFTER(Variables, prompt)
  };
  Result run(Context& context) const;
};

struct Forget {
  static constexpr About about{"forget", "Erase a conversation's variables",
                               R"(nowline forget chat-7 --keys '["last_key_conclusion"]')"};
  std::string conversation;
  std::optional<std::vector<std::string>> keys;
  NOWLINE_PARAMETERS((conversation, conversation_help), (keys, "Only these keys"))

  struct Result {
    std::vector<std::string> forgotten;
    NOWLINE_FIELDS(forgotten)
  };
  Result run(Context& context) const;
};

struct Age {
  static constexpr About about{
      "age", "Say whether remembered facts are past, ongoing, upcoming or timeless now",
      R"(nowline age '[{"text": "My exam is on Thursday", "said_at": "2026-03-23T10:00:00Z"}]')"};
  std::vector<json::Any> facts;
  NOWLINE_PARAMETERS((facts, "Each with its text, and the time said_at"))

  struct Fact {
    static constexpr std::string_view type_name = "AgedFact";
    std::string text;
    memory::Standing status = memory::Standing::timeless;
    json::OrNull<DateRange> range;
    Instant said_at;
    NOWLINE_FIELDS(text, status, range, said_at)
  };
  struct Result {
    std::vector<Fact> facts;
    NOWLINE_FIELDS(facts)
  };
  Result run(Context& context) const;
};

struct Intent {
  static constexpr About about{
      "intent", "Sort a question into data_review, product_recommend, relative_time or none",
      "nowline intent 复盘一下本周的销售额"};
  std::string text;
  NOWLINE_PARAMETERS((text, "The question"))

  memory::Intent run(Context& context) const;
};

struct History {
  static constexpr About about{
      "history", "Make stored messages safe to replay today",
      R"(nowline history '[{"role": "user", "content": "I moved today", "at": "2023-05-08T12:00:00Z"}]')"};
  std::vector<json::Any> messages;
  std::optional<std::int64_t> window;
  NOWLINE_PARAMETERS((messages,
                      "Oldest first, each with role, content and, if known, the instant `at`"),
                     (window, "How many of the newest to keep [50]"))

  struct Result {
    std::vector<json::Object> messages;
    std::string text;
    std::size_t dropped = 0;
    NOWLINE_FIELDS(messages, text, dropped)
  };
  Result run(Context& context) const;
};

}  // namespace nowline::ops
