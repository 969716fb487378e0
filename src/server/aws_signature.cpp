#include "server/aws_signature.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/hmac.h>

#include "server/session.hpp"
#include "text/text.hpp"

// Debian has no library that signs: libcurl does so only for a request that it sends itself.
namespace nowline::server {
namespace {

constexpr std::string_view aws_algorithm = "AWS4-HMAC-SHA256";

using Sha256 = std::array<unsigned char, 32>;

std::string hex_of(const Sha256& bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

Sha256 sha256_of(std::span<const std::string_view> pieces) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  EVP_DigestInit(context.get(), EVP_sha256());
  for (const std::string_view piece : pieces) {
    EVP_DigestUpdate(context.get(), piece.data(), piece.size());
  }
  Sha256 digest{};
  EVP_DigestFinal(context.get(), digest.data(), nullptr);
  return digest;
}

template <class Key>
Sha256 hmac_of(const Key& key, std::string_view text) {
  Sha256 digest{};
  HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
       reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data(), nullptr);
  return digest;
}

std::string canonical_query(std::string_view query) {
  std::vector<std::pair<std::string, std::string>> fields;
  for (const std::string_view field : text::split(query, '&')) {
    const std::size_t end = std::min(field.find('='), field.size());
    fields.emplace_back(
        percent_encoded(percent_decoded(field.substr(0, end))),
        percent_encoded(percent_decoded(field.substr(std::min(end + 1, field.size())))));
  }
  std::ranges::sort(fields);
  std::string joined;
  for (const auto& [name, value] : fields) {
    joined += fmt::format("{}{}={}", joined.empty() ? "" : "&", name, value);
  }
  return joined;
}

std::string canonical_values(const http::Headers& headers, std::string_view name) {
  std::vector<std::string> values;
  for (const auto& field : headers) {
    if (http::same_name(field.first, name)) {
      values.push_back(fmt::format("{}", fmt::join(text::split(field.second, ' '), " ")));
    }
  }
  return fmt::format("{}", fmt::join(values, ","));
}

std::string names_in(const http::Headers& covered) {
  std::string names;
  for (const auto& field : covered) {
    names.append(names.empty() ? "" : ";").append(field.first);
  }
  return names;
}

std::string_view part_named(std::string_view authorization, std::string_view name) {
  const std::size_t at = authorization.find(name);
  const std::string_view rest =
      at == authorization.npos ? "" : authorization.substr(at + name.size());
  return text::trim(rest.substr(0, rest.find(',')));
}

std::string aws_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Refusal wrong_signature() {
  return {403, "forbidden",
          "The SigV4 signature does not match. Check that the client has the gateway's secret key, "
          "and that nothing in between changes its Host header."};
}

}  // namespace

AwsSignature::AwsSignature(net::Message& request)
    : method_(request.method),
      target_(request.target),
      date_(request.headers["x-amz-date"]),
      key_id_(aws_variable("AWS_ACCESS_KEY_ID")),
      secret_(aws_variable("AWS_SECRET_ACCESS_KEY")) {
  const std::string_view authorization = request.headers["authorization"];
  const std::string_view credential = part_named(authorization, "Credential=");
  if (key_id_.empty() || secret_.empty() || !authorization.starts_with(aws_algorithm) ||
      !credential.starts_with(key_id_ + '/')) {
    throw Refusal(
        400, "invalid_request",
        "A SigV4 signature does not survive a gateway, and this one does not have the key to sign "
        "again. Start it with the client's AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or "
        "use a Bedrock API key, or nowline.wrap(client).");
  }
  scope_ = credential.substr(key_id_.size() + 1);
  given_ = part_named(authorization, "Signature=");
  // Distinct names bound the work, and a signer lists each once, in order.
  constexpr std::size_t most_covered = 100;
  const auto names = text::split(part_named(authorization, "SignedHeaders="), ';');
  if (names.size() > most_covered ||
      std::ranges::adjacent_find(names, std::greater_equal()) != names.end()) {
    throw wrong_signature();
  }
  for (const std::string_view name : names) {
    covered_.emplace_back(name, canonical_values(request.headers, name));
  }
  request.headers.set("authorization", fmt::format("{} Credential={}", aws_algorithm, key_id_));
  request.headers.remove("x-amz-content-sha256");
}

void AwsSignature::verify(std::string_view body) {
  const std::string expected = of(target_, covered_, {&body, 1});
  is_verified_ = given_.size() == expected.size() &&
                 CRYPTO_memcmp(given_.data(), expected.data(), expected.size()) == 0;
  if (!is_verified_) {
    throw wrong_signature();
  }
}

void AwsSignature::sign(http::Headers& headers, const net::Url& upstream, std::string_view target,
                        std::span<const std::string_view> body) const {
  if (!is_verified_) {
    throw wrong_signature();
  }
  http::Headers covered;
  for (const auto& field : covered_) {
    const std::string& name = field.first;
    if (name == "host") {
      covered.emplace_back(name, upstream.authority);
    } else if (headers.has(name) && !http::Headers{field}.forwarded().empty()) {
      covered.emplace_back(name, canonical_values(headers, name));
    }
  }
  headers.set("authorization",
              fmt::format("{} Credential={}/{}, SignedHeaders={}, Signature={}", aws_algorithm,
                          key_id_, scope_, names_in(covered), of(target, covered, body)));
}

std::string AwsSignature::of(std::string_view target, const http::Headers& covered,
                             std::span<const std::string_view> body) const {
  const std::size_t end = std::min(target.find('?'), target.size());
  std::string request = method_ + '\n';
  // Each segment is escaped a second time.
  for (const std::string_view segment : text::split(target.substr(0, end), '/')) {
    request += '/' + percent_encoded(segment);
  }
  request +=
      fmt::format("\n{}\n", canonical_query(target.substr(std::min(end + 1, target.size()))));
  for (const auto& [name, value] : covered) {
    request += fmt::format("{}:{}\n", name, value);
  }
  request += fmt::format("\n{}\n{}", names_in(covered), hex_of(sha256_of(body)));

  const std::string_view day = std::string_view(scope_).substr(0, scope_.find('/'));
  Sha256 key = hmac_of("AWS4" + secret_, day);
  for (const std::string_view part :
       text::split(std::string_view(scope_).substr(day.size()), '/')) {
    key = hmac_of(key, part);
  }
  const std::string digest = hex_of(sha256_of(std::array<std::string_view, 1>{request}));
  return hex_of(hmac_of(key, fmt::format("{}\n{}\n{}\n{}", aws_algorithm, date_, scope_, digest)));
}

}  // namespace nowline::server
