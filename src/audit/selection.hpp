#pragma once

#include <functional>

#include "audit/record.hpp"

namespace nowline::audit {

/// Records by what only their JSON says. An empty field lets every record through.
struct Selection {
  /// Its limit is not used.
  Filter filter;
  std::string_view state;
  /// A part of an id, a model, a conversation, an expression or a finding's text.
  std::string search;
  /// Of a finding, in either attempt. The tool "-" stands for the answer's text.
  std::string tool;
  std::string code;

  /// Whether the counts by the minute can answer for it.
  bool is_only_of_time() const;
  bool takes(const Record& record) const;
  bool takes(const shapes::Finding& finding) const;

  /// Newest first, for as long as `use` gives true. Gives where to go on, if it stopped.
  std::optional<std::int64_t> each(Log& log, int expected,
                                   const std::function<bool(Record&)>& use) const;
};

}  // namespace nowline::audit
