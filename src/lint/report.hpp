#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "json/fields.hpp"
#include "nowline/resolution.hpp"

namespace nowline::lint {

/// The five checks in the order in which a wrong time is traced, then the guard and the cache.
/// The last is a workflow's alone.
enum class Check { refreshed, prompt, memory, writes, variables, guard, cache, turns };

struct Fault {
  Check check;
  std::string_view code;
  std::string_view message;
  std::string_view fix;
};

/// Where in the input a text is, such as "messages[2].content".
struct Place {
  std::string path;
  std::string text;
  std::optional<Span> span;
};

/// Where two requests first differ.
struct Difference {
  static constexpr std::string_view type_name = "Difference";
  std::string path;
  std::size_t offset = 0;
  std::string first;
  std::string second;
  bool time_is_cause = false;
  NOWLINE_FIELDS(path, offset, first, second, time_is_cause)
};

struct Diagnosis {
  struct Outcome {
    static constexpr std::string_view type_name = "Check";
    std::string_view name;
    std::string_view title;
    /// Null if the check does not apply to the input.
    json::OrNull<bool> ok;
    NOWLINE_FIELDS(name, title, ok)
  };
  struct Finding {
    static constexpr std::string_view type_name = "InspectFinding";
    std::string_view check;
    std::string_view code;
    std::string path;
    std::string text;
    json::OrNull<Span> span;
    std::string_view message;
    std::string_view fix;
    NOWLINE_FIELDS(check, code, path, text, span, message, fix)
  };

  bool ok = true;
  std::string_view kind;
  std::vector<Outcome> checks;
  std::vector<Finding> findings;
  std::optional<json::OrNull<Difference>> difference;
  NOWLINE_FIELDS(ok, kind, checks, findings, difference)
};

class Report {
 public:
  /// A check that is never begun is reported as not applying to the input.
  void begin(std::initializer_list<Check> checks) { begun_.insert(checks); }
  void add(const Fault& fault, Place place);
  Diagnosis of_kind(std::string_view kind) const;

 private:
  std::set<Check> begun_;
  std::vector<std::pair<Fault, Place>> findings_;
};

namespace faults {

constexpr Fault time_missing{
    Check::refreshed, "time_missing", "Nothing gives the model the user's date as of this run.",
    "Send the request through the gateway, or end the user's turn with the time."};
constexpr Fault time_not_refreshed{
    Check::refreshed, "time_not_refreshed",
    "The time that this run was given is not that of the run.",
    "Read the clock for each run, in the user's zone. For a saved run, give its as-of."};
constexpr Fault utc_time_tool{
    Check::refreshed, "utc_time_tool",
    "The time tool answers in UTC, where the date is not the user's for part of each day.",
    "Set the tool's time zone, or remove it and use the gateway."};
constexpr Fault stale_prompt{Check::prompt, "stale_today_in_prompt",
                             "The prompt presents another date as today.",
                             "Take the date out of the prompt, and give it with each turn."};
constexpr Fault stale_memory{Check::memory, "stale_time_in_memory",
                             "The replayed memory holds an old statement of the time.",
                             "Pass the messages through `history`, or use the gateway, which keeps "
                             "each turn beside its date."};
constexpr Fault time_written{
    Check::writes, "time_written",
    "The time was written into a variable or a summary, where it will go stale.",
    "Store facts in relative words with `remember`, and never the clock."};
constexpr Fault clock_field{Check::variables, "clock_field",
                            "A conversation variable holds the current time.",
                            "Remove the variable."};
constexpr Fault no_updated_at{
    Check::variables, "missing_updated_at",
    "The variables have no updated_at, so nothing can tell when they are stale.",
    "Keep them with `remember` and `recall`, or add updated_at."};
constexpr Fault no_guard{Check::guard, "missing_guard",
                         "Nothing tells the model that dates in earlier turns are not today.",
                         "Begin the system prompt with `nowline template time_guard`, or pass "
                         "--gateway if nowline adds it."};
constexpr Fault clock_time{Check::cache, "clock_time",
                           "A time of day in the system prompt defeats the prompt cache.",
                           "Put the time at the end of the user's turn."};
constexpr Fault query_adds_space{
    Check::turns, "query_adds_space",
    "Memory replays the query without the space around it. Each turn keeps its note, but the cache "
    "ends before the last one.",
    "Set the node's query template (memory.query_prompt_template) to {{#sys.query#}} alone, with "
    "no "
    "space or line break. Pictures can go by the node's vision setting."};
constexpr Fault query_adds_text{
    Check::turns, "query_adds_text",
    "Memory replays the query without this text, so each turn loses its note and its cache.",
    "Set the node's query template (memory.query_prompt_template) to {{#sys.query#}} alone, and "
    "move the rest to the end of its system prompt."};
constexpr Fault query_adds_variable{
    Check::turns, "query_adds_variable",
    "Memory replays the query without this variable, so each turn loses its note and its cache.",
    "Set the node's query template (memory.query_prompt_template) to {{#sys.query#}} alone, and "
    "move the rest to the end of its system prompt. That keeps the notes, and the cache for as "
    "long as the value stays the same. For passages, give the gateway a collection instead."};
constexpr Fault query_adds_time{
    Check::turns, "query_adds_time",
    "Memory replays the query without this time, so each turn loses its note and its cache.",
    "Set the node's query template (memory.query_prompt_template) to {{#sys.query#}} alone. Drop "
    "the time, which the gateway's note gives, and move the rest to the end of its system prompt."};
constexpr Fault query_before_memory{
    Check::turns, "query_before_memory",
    "The query also stands before the memory, so each turn changes the start of the prompt.",
    "Delete {{#sys.query#}} from the node's prompt messages (prompt_template), and any message "
    "that is then empty. The query template already sends it."};
constexpr Fault answer_adds_text{
    Check::turns, "answer_adds_text",
    "Memory replays the answer with this before the model's text, so each turn loses its note.",
    "Begin the answer with the LLM node's text, and move this after it."};

}  // namespace faults
}  // namespace nowline::lint
