#pragma once

#include "call/call.hpp"
#include "ops/service.hpp"

namespace nowline::ops {

struct Retrieved {
  void give_to(call::Call& call);

  conversation::Passages passages;
  std::string failure;
};

/// The search that a call needs. It may outlive the call, and never throws.
std::function<Retrieved()> search_for(const call::Call& call, Service& service);

/// Does what a call needs, on this thread, until that is the network or the client. Gives the
/// failure of a save, or an empty one.
std::string drive(call::Call& call, Service& service, store::Deadline& deadline,
                  bool waits_for_save = true);

}  // namespace nowline::ops
