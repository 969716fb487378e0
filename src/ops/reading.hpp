#pragma once

#include "discourse/shapes.hpp"
#include "ops/operation.hpp"

namespace nowline::ops {

struct Read {
  static constexpr About about{
      "read", "Read the times of a conversation as they were meant",
      R"(nowline read '[{"role": "user", "content": "Move my meeting from tomorrow to Friday"}]')"};
  std::vector<json::Any> messages;
  NOWLINE_PARAMETERS((messages,
                      "Oldest first, each with role, content and, if known, the instant `at`"))

  struct Result {
    std::vector<shapes::Fact> mentions;
    std::string note;
    NOWLINE_FIELDS(mentions, note)
  };
  Result run(Context& context) const;
};

}  // namespace nowline::ops
