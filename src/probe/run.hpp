#pragma once

#include <functional>

#include "conversation/protocols/protocol.hpp"
#include "http/post.hpp"
#include "nowline/engine.hpp"
#include "probe/judge.hpp"

namespace nowline::probe {

/// How the model gets the time.
enum class Strategy {
  /// It does not, unless the endpoint sees to that by its own clock.
  none,
  timestamp,
  date,
  /// From nowline in this process.
  nowline,
  /// From whatever reads x-nowline-as-of at the endpoint.
  gateway,
};

std::string_view name_of(Strategy strategy);

struct Endpoint {
  std::string url;
  std::string model;
  std::string key;
  const conversation::Protocol* protocol = nullptr;
  /// Empty for a short one of our own.
  std::string system_prompt;
  int max_tokens = 0;
  http::Post post;
};

struct Trial {
  Strategy strategy;
  const Scenario* scenario;
  std::size_t turn;
  /// Or why there was none.
  std::string answer;
  Judgement judgement;
  conversation::Usage usage;
  bool repeats_note = false;
};

/// Holds the scenario's conversation, and reports each turn as it is judged. Throws Error if the
/// endpoint cannot be reached, or refuses the key or the model.
void run(const Scenario& scenario, Strategy strategy, const Endpoint& endpoint,
         const Engine& engine, const std::function<void(Trial)>& report);

}  // namespace nowline::probe
