#pragma once

#include "net/upstream.hpp"
#include "settings/settings.hpp"

namespace nowline::server {

using namespace net;

/// The upstreams of the settings. No request can name another.
class Upstreams {
 public:
  /// Throws Error if there is none, or a URL is malformed.
  explicit Upstreams(const Settings& settings);

  /// The model's own, else the protocol's, else the usual one. Null if none of those is set.
  const Upstream* choose(const conversation::Protocol& protocol, std::string_view model) const;

  Trust& trust() { return trust_; }

 private:
  const Settings& settings_;
  std::map<std::string, Upstream, std::less<>> by_url_;
  Trust trust_;
};

}  // namespace nowline::server
