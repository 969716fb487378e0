#pragma once

#include "server/session.hpp"

// Whose a request is, and whether it may come in.
namespace nowline::server {

enum class Entrance {
  /// To a provider's API.
  call,
  /// To an operation, MCP or /retrieval.
  data,
  metrics,
};

struct Admission {
  /// That of its tenant, and of the profile that the path or a header names.
  ops::Service& service;
  ops::Caller caller;
  /// Why a call that came in with no token may read nothing.
  std::optional<Refusal> denial;
  Quotas::Place place;
};

/// Takes a token of ours out of the headers, so that it never goes upstream. Throws Refusal.
Task<Admission> admit(Session& session, const Address& address, Entrance entrance);

}  // namespace nowline::server
