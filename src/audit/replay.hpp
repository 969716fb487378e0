#pragma once

#include "audit/record.hpp"

namespace nowline::audit {

struct Replayed {
  struct Difference {
    std::string text;
    Expression recorded;
    shapes::Resolution replayed;
    NOWLINE_FIELDS(text, recorded, replayed)
  };

  std::string id;
  bool same = true;
  /// As they resolve today.
  std::vector<shapes::Resolution> expressions;
  std::vector<Difference> differences;
  /// Those that need a text which was not kept.
  std::vector<std::string> skipped;
  NOWLINE_FIELDS(id, same, expressions, differences, skipped)
  bool is_negative() const { return !same; }
};

/// Resolves a record's expressions again.
Replayed replay(const Record& record, const Zone& zone, const Policy& policy);

}  // namespace nowline::audit
