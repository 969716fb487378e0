#pragma once

#include <span>

#include "net/message_parser.hpp"
#include "net/url.hpp"

namespace nowline::server {

/// A client's SigV4 signature. It covers the host and the body, so it has to be made again for what
/// goes upstream. That is done only for a client who proves to have the key, and with its own date,
/// so the gateway lends nobody anything, and AWS still refuses a replay.
class AwsSignature {
 public:
  /// Leaves the key's id in place of the signature, which differs with each request. Throws Refusal
  /// unless the key is that of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
  explicit AwsSignature(net::Message& request);

  /// Throws Refusal.
  void verify(std::string_view body);
  /// Throws Refusal if it is not verified.
  void sign(http::Headers& headers, const net::Url& upstream, std::string_view target,
            std::span<const std::string_view> body) const;

 private:
  std::string of(std::string_view target, const http::Headers& covered,
                 std::span<const std::string_view> body) const;

  std::string method_;
  std::string target_;
  std::string date_;
  std::string key_id_;
  std::string secret_;
  /// DAY/REGION/SERVICE/aws4_request.
  std::string scope_;
  std::string given_;
  /// In order, with their names in small letters.
  http::Headers covered_;
  bool is_verified_ = false;
};

}  // namespace nowline::server
