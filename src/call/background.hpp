#pragma once

#include "call/request.hpp"
#include "conversation/ledger.hpp"

namespace nowline::call {

/// A reply that the provider gives in the background comes to a later request, perhaps through
/// another replica, and `block` has to check it against the first. So the ledger keeps that one,
/// under a key that only its client can make: from the credential and the reply's id.
class Background {
 public:
  Background(const Settings& settings, const Request& request, std::string_view reply);

  /// How its entry's key begins.
  std::string key() const;
  conversation::Lookup lookup() const;

  json::Bytes sealed(const Request& request, std::string_view body,
                     const audit::Record& record) const;
  /// Makes `request` the first one again, and gives its entry. Nothing if none was kept.
  std::optional<conversation::Entry> reopen(conversation::Found found, Request& request) const;

 private:
  Digest secret_;
};

}  // namespace nowline::call
