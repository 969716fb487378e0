#pragma once

#include "audit/record.hpp"
#include "call/cache.hpp"
#include "conversation/protocols/protocol.hpp"
#include "nowline/check.hpp"
#include "settings/settings.hpp"

namespace nowline::call {

enum class Purpose {
  answer,
  /// The caller will send it, and may never show us the answer.
  prepare_only,
  /// It only counts tokens, so nothing is stored.
  count_tokens,
  /// The provider is to shorten the conversation, so its reply is no answer.
  compact,
  /// It fetches the reply to an earlier request, which the provider answered in the background.
  collect,
  /// The client asked for it to go untouched.
  pass_through,
};

inline const ToolSettings no_tool_settings;

struct Request {
  /// Reads the x-nowline headers. `zone` may be empty. Throws Error, naming the header.
  static Request read(const Settings& settings, Instant received_at,
                      const conversation::Protocol::Route& route, http::Headers headers,
                      std::string_view zone = {});

  const conversation::Protocol* protocol = nullptr;
  std::string body;
  /// The client's, without our own and without the length.
  http::Headers headers;
  TimeContext context;
  /// The clock's one reading for this request. The as-of differs from it only if frozen.
  Instant received_at;
  Policy policy;
  std::optional<json::Object> terms;
  Purpose purpose = Purpose::answer;
  /// For the text, and for the tools that have no mode of their own.
  CheckMode check = CheckMode::flag;
  /// The settings' own.
  const ToolSettings* tools = &no_tool_settings;
  prompt::Notes notes = prompt::Notes::dates;
  /// Hashed into the scope, and never stored.
  std::string credential;
  std::string conversation;
  /// If not empty, it stands in for the provider's own field.
  std::string end_user;
  /// To retrieve from, if not empty.
  std::string collection;
  bool may_read_passages = true;
  /// Whether its driver can send it again in the middle of a stream.
  bool may_retry_stream = true;
  /// If it is unknown, the context is in UTC.
  audit::ZoneSource zone_from = audit::ZoneSource::caller;
  /// What the path says, where the body need not.
  std::string model;
  bool streams = false;
  /// The id of the reply to collect.
  std::string reply;
  /// Of a request in a batch.
  std::string custom_id;
  conversation::Framing framing = conversation::Framing::events;
  std::vector<std::string> warnings;
  /// Whether the ledger is known to hold keys of format 1, which saves asking it twice.
  bool has_first_format = false;
  /// May be null.
  Cache* cache = nullptr;

  bool knows_zone() const { return zone_from != audit::ZoneSource::unknown; }
  /// Of the tool that it is in, or of the text.
  CheckMode mode_of(const Finding& finding) const;
  /// Of any part of a reply.
  CheckMode strictest_mode() const;
  bool blocks(const CheckResult& result) const;
  conversation::Job job() const;
  /// Adds a key that came in another place than the usual headers.
  void add_credential(std::string_view key) {
    credential.append(key.empty() ? "" : "\n").append(key);
  }
};

}  // namespace nowline::call
