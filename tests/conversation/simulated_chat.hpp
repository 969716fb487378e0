#pragma once

#include <optional>
#include <string>
#include <vector>

#include "http/headers.hpp"

// A conversation as its client keeps it, and as each protocol spells it.
namespace nowline::simulation {

struct Wire {
  const char* path;
  const char* turns;
  /// Null if the system prompt is the first message.
  const char* system;
  const char* reply;
  const char* delta;
  const char* last_events;
};

/// Chat Completions first.
const std::vector<Wire>& wires();

struct Turn {
  std::string question;
  /// Nothing if the client kept none.
  std::optional<std::string> answer;
  /// The answer is the arguments of a tool call. The next question is its result.
  bool calls_tool = false;
  /// No other conversation has its answer.
  bool is_distinct = false;
  /// Its answer is there from beginning to end.
  bool is_whole = false;

  /// The note that was written for it. Nothing if it was never the newest.
  std::optional<std::string> own;
  /// What went with it last, once a later turn had told its conversation from all others.
  std::optional<std::string> sent;
  /// That of its request, unless a fault was under way.
  std::optional<std::string> guard;
  /// Of the collection that it quotes.
  int generation = 0;
};

struct Chat {
  const Wire* wire = nullptr;
  http::Headers headers;
  std::string system;
  std::optional<std::string> greeting;
  std::vector<Turn> turns;
  /// How many more answers are the same as everyone's.
  int terse_answers = 0;
  /// A fault may have hidden its turns, and no request has been made since.
  bool is_recovering = false;
  bool has_met_fault = false;
  /// Its zone or its beginning has changed, so only a whole answer tells it from a twin.
  bool has_shifted = false;

  std::string body(bool streamed) const;
};

/// What the provider got, apart from what the client sent.
struct Additions {
  /// Throws unless the client's texts are all there, in order.
  static Additions in(const std::string& sent, const Chat& chat);

  std::string guard;
  /// For each turn.
  std::vector<std::string> notes;
};

}  // namespace nowline::simulation
