#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nowline/context.hpp"

// A conversation's variables: facts that outlive a turn, and never the time itself.
namespace nowline::memory {

constexpr std::string_view intent_key = "last_intent";
constexpr std::string_view conclusion_key = "last_key_conclusion";
constexpr std::string_view range_key = "last_data_range";

/// How long a value stays fresh.
struct Lifetime {
  enum class Kind { day, duration, lasting };
  Kind kind = Kind::day;
  std::chrono::seconds duration{};

  /// Reads "day", "lasting" or a duration such as "2 hours". Throws Error otherwise.
  static Lifetime parse(std::string_view text);
  std::string spelling() const;
};

/// By key. The minimal keys need no entry.
using Lifetimes = std::map<std::string, Lifetime, std::less<>>;

struct Variable {
  std::string key;
  /// As JSON.
  std::string value;
  Lifetime lifetime;
  Instant updated_at;
  /// Whose it is, if the writer said. It is not read back.
  std::string end_user;

  /// The day is the user's, so it ends at midnight in the context's zone.
  bool is_stale(const TimeContext& context) const;
};

/// May be called from any thread. Throws Error if the store fails.
class Variables {
 public:
  virtual ~Variables() = default;

  /// All or nothing. Other keys of the conversation stay as they are.
  virtual void put(std::string_view conversation, std::span<const Variable> variables) = 0;
  /// In order of key.
  virtual std::vector<Variable> get(std::string_view conversation) = 0;
  /// Gives the keys that there were. With no `keys`, erases them all.
  virtual std::vector<std::string> erase(std::string_view conversation,
                                         const std::optional<std::vector<std::string>>& keys) = 0;
};

}  // namespace nowline::memory
