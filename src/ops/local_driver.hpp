#pragma once

#include "call/call.hpp"
#include "ops/service.hpp"

namespace nowline::ops {

/// Gives a call the passages that it needs, or the failure.
void retrieve_for(call::Call& call, Service& service);

/// Does what a call needs, on this thread, until that is the network or the client. Gives the
/// failure of a save, or an empty one.
std::string drive(call::Call& call, Service& service, store::Deadline& deadline);

}  // namespace nowline::ops
