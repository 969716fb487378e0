#pragma once

#include "ops/operation.hpp"

namespace nowline::ops {

constexpr std::string_view user_help = "As x-nowline-user or the provider's user field named them";

struct ExportUser {
  static constexpr About about{"export_user", "Give all that is stored about one end user",
                               "nowline export_user ann@example.com > ann.json"};
  std::string user;
  NOWLINE_PARAMETERS((user, user_help))

  struct Turn {
    static constexpr std::string_view type_name = "ExportedTurn";
    Instant as_of;
    std::string time_zone;
    std::string note;
    json::IfAny<std::string> follow_up;
    NOWLINE_FIELDS(as_of, time_zone, note, follow_up)
  };
  struct Variable {
    static constexpr std::string_view type_name = "ExportedVariable";
    json::IfAny<std::string> profile;
    std::string conversation;
    std::string key;
    json::Any value;
    Instant updated_at;
    NOWLINE_FIELDS(profile, conversation, key, value, updated_at)
  };
  struct Result {
    std::vector<json::Object> records;
    std::vector<Turn> turns;
    std::vector<Variable> variables;
    NOWLINE_FIELDS(records, turns, variables)
  };
  Result run(Context& context) const;
};

struct EraseUser {
  static constexpr About about{"erase_user", "Erase all that is stored about one end user",
                               "nowline erase_user ann@example.com"};
  std::string user;
  NOWLINE_PARAMETERS((user, user_help))

  /// How many of each there were.
  struct Result {
    std::int64_t records = 0;
    std::int64_t turns = 0;
    std::int64_t variables = 0;
    NOWLINE_FIELDS(records, turns, variables)
  };
  Result run(Context& context) const;
};

}  // namespace nowline::ops
