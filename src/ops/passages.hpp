#pragma once

#include <optional>

#include "ops/service.hpp"
#include "prompt/wording.hpp"

namespace nowline::ops {

/// What a collection adds to a note.
struct Passages {
  /// Empty if the router saw no need.
  std::string lines;
  /// The ids of the documents quoted.
  std::vector<std::string> ids;
};

/// Routes, searches under the context's as-of, and quotes the relevant hits with their dates.
Passages passages_for(Service& service, std::string_view collection, std::string_view question,
                      std::optional<Date> knowledge_cutoff, const TimeContext& context,
                      const Policy& policy);

}  // namespace nowline::ops
