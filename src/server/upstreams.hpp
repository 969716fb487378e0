#pragma once

#include "conversation/protocols/mounts.hpp"
#include "net/upstream.hpp"
#include "server/aws_signature.hpp"
#include "settings/settings.hpp"

namespace nowline::server {

using namespace net;

/// Where a request to a provider's API is to go.
struct Destination {
  std::string path_at(const Url& base) const;

  const Settings& settings;
  const conversation::Mount& mount;
  const conversation::Protocol& protocol;
  /// The client's, from its mount on.
  std::string_view path;
  std::string_view query;
  /// Null unless the client signed its request.
  const AwsSignature* signature = nullptr;
};

/// The upstreams of the settings and their profiles. No request can name another.
class Upstreams {
 public:
  /// Throws Error if there is none, or a URL is malformed.
  explicit Upstreams(const Settings& settings);

  /// The model's own, else the provider's or protocol's, else the usual one. Null if none is set.
  const Upstream* choose(const Destination& destination, std::string_view model) const;

  Trust& trust() { return trust_; }

 private:
  void add_those_of(const Settings& settings);

  std::map<std::string, Upstream, std::less<>> by_url_;
  Trust trust_;
};

}  // namespace nowline::server
