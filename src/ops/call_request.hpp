#pragma once

#include <functional>
#include <span>

#include "conversation/protocols/protocol.hpp"
#include "ops/service.hpp"

namespace nowline::ops {

struct CallRequest {
  enum class Purpose {
    answer,
    /// The caller will send it, and may never show us the answer.
    prepare_only,
    /// It only counts tokens, so nothing is stored.
    count_tokens,
    /// The client asked for it to go untouched.
    pass_through,
  };

  const conversation::Protocol* protocol = nullptr;
  std::string body;
  TimeContext context;
  /// The clock's one reading for this request. The as-of differs from it only if frozen.
  Instant received_at;
  Policy policy;
  std::optional<json::Object> terms;
  Purpose purpose = Purpose::answer;
  CheckMode check = CheckMode::flag;
  /// Hashed into the scope, and never kept.
  std::string credential;
  std::string conversation;
  /// To retrieve from, if not empty.
  std::string collection;
};

using CallRoute = conversation::Protocol::Route;

/// Gives a header's value by its lower-case name, or an empty one.
using HeaderLookup = std::function<std::string_view(std::string_view name)>;

/// Reads the clock, and the x-nowline headers. `zone` may be empty. Throws Error, naming the
/// header.
CallRequest read_call(const Service& service, const CallRoute& route, const HeaderLookup& header,
                      std::string_view zone = {});

}  // namespace nowline::ops
