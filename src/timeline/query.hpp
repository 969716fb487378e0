#pragma once

#include <vector>

#include "timeline/arguments.hpp"

namespace nowline::timeline {

struct Query {
  /// The times that it compares a column with.
  std::vector<Value> bounds;
  /// It adds up or changes the rows of one range, all of whose bounds were read.
  bool is_exact = false;
};

/// Of a SQL statement, or of a condition where the name says that it is one.
Query query_in(const Place& sql, const Key& name, const TimeContext& context, const Policy& policy);

}  // namespace nowline::timeline
