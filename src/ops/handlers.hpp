#pragma once

#include "ops/operations.hpp"

namespace nowline::ops::handlers {

// time_operations.cpp
Result now(Request& request);
Result resolve(Request& request);
Result scan(Request& request);
Result anchor(Request& request);
Result convert(Request& request);
Result between(Request& request);
Result stamp(Request& request);
Result boundaries(Request& request);

// call_operations.cpp
Result prepare(Request& request);
Result check(Request& request);

// audit_operations.cpp
Result audit(Request& request);
Result replay(Request& request);
Result traffic(Request& request);
Result timeline(Request& request);
/// That of the field `id`. Throws Error if there is none.
audit::StoredRecord record_named(Request& request);
/// A record is read as of when it was made, and by the policy of that time.
void adopt_context(Request& request, const Json& record);
/// Throws Error, naming the field, unless the text is one range.
Reading reading_of(Request& request, std::string_view field, std::string_view text);

// memory_operations.cpp
Result remember(Request& request);
Result recall(Request& request);
Result forget(Request& request);
Result intent(Request& request);
Result history(Request& request);

// collection_operations.cpp
Result ingest(Request& request);
Result collections(Request& request);
Result documents(Request& request);
Result erase(Request& request);

// search_operations.cpp
Result search(Request& request);
Result rerank(Request& request);
Result filter(Request& request);
Result route(Request& request);

// tools.cpp
Result tools(Request& request);
Result call_tool(Request& request);

// prompt_operations.cpp
Result lint(Request& request);
Result inspect(Request& request);
Result render_template(Request& request);

}  // namespace nowline::ops::handlers
