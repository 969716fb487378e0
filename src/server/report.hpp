#pragma once

#include "server/session.hpp"

// What the operator is told of a call.
namespace nowline::server {

/// Counts it, and logs it and whatever it is the first to show.
void report_call(Shared& shared, const std::string& tenant, const audit::Record& record,
                 steady_clock::duration preparing);

/// Waits until the deadline at most. A failure is counted and logged, under the record's id.
Task<> save_batch(Shared& shared, store::Store& store, call::Batch batch, store::Deadline& deadline,
                  std::string id);

}  // namespace nowline::server
