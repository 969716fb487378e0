#pragma once

#include <optional>

#include "json/tree.hpp"
#include "lint/report.hpp"
#include "nowline/context.hpp"
#include "nowline/policy.hpp"

// Where a wrong "today" came from.
namespace nowline::lint {

struct Inspection {
  /// That of the run, unless the input states its own.
  TimeContext context;
  const Policy& policy;
  /// The gateway will add the guard and the note.
  bool gateway = false;
};

/// Inspects a request body, a saved run, an audit record or a Dify export, and says which `kind` it
/// was. Throws Error if it is none of them.
Diagnosis inspect(std::string_view input, Inspection& inspection);

/// Where two request bodies first differ, and whether time is the cause. Nothing if the second only
/// adds to the first.
std::optional<Difference> first_difference(std::string_view first, std::string_view second,
                                           const Inspection& inspection);

Report inspect_run(JsonValue run, const Inspection& inspection);
Report inspect_dify(std::string_view yaml, const Inspection& inspection);

}  // namespace nowline::lint
