#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "nowline/zone.hpp"

namespace nowline::probe {

/// What a right answer holds. Expressions are resolved as of the turn.
struct Expected {
  std::string dates;
  std::string days_until;
  std::optional<bool> yes;
  std::string says;
  std::string never_says;
  /// By how many days a range's start or a count may differ, where people count in two ways.
  int slack = 0;
  /// The check finds nothing in its text or its calls.
  bool sound = false;

  bool asks_for_words() const { return yes || !(dates + days_until + says).empty(); }
};

struct Turn {
  Instant at;
  std::string question;
  Expected expected;
};

struct Document {
  std::string text;
  std::string created_at;
  std::string valid_until;
};

struct Tool {
  std::string name;
  /// JSON.
  std::string schema;
};

/// One conversation, in one language and one zone.
struct Scenario {
  std::string name;
  std::string language;
  Zone zone;
  /// It holds at any instant, so it can test an application whose clock cannot be frozen.
  bool any_time = false;
  std::vector<Document> documents;
  std::vector<Turn> turns;
  std::vector<Tool> tools;
};

std::vector<Scenario> built_in_scenarios();
/// Throws Error, naming the line.
std::vector<Scenario> read_scenarios(const std::filesystem::path& path);

}  // namespace nowline::probe
