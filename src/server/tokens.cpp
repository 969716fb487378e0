#include "server/tokens.hpp"

#include <array>

#include <fmt/format.h>
#include <openssl/rand.h>

namespace nowline::server {
namespace {

std::string random_digits(std::size_t bytes) {
  std::vector<unsigned char> random(bytes);
  if (RAND_bytes(random.data(), static_cast<int>(bytes)) != 1) {
    throw std::runtime_error("The system gave no random bytes.");
  }
  return fmt::format("{:02x}", fmt::join(random, ""));
}

// A secret is random and long, so a slow hash would add nothing.
Digest digest_of_secret(std::string_view secret) {
  return Digest::of({"token", secret});
}

}  // namespace

std::pair<std::string, store::Token> make_token() {
  const std::string id = random_digits(6);
  const std::string secret = fmt::format("{}{}_{}", token_prefix, id, random_digits(24));
  return {secret, {.id = id, .digest = digest_of_secret(secret)}};
}

const Tokens::Holder* Tokens::Copy::holder_of(std::string_view secret) const {
  const auto found = holders.find(digest_of_secret(secret));
  return found == holders.end() ? nullptr : &found->second;
}

void Tokens::read() {
  const Clock::time_point began = Clock::now();
  auto fresh = std::make_shared<Copy>();
  for (const store::Token& token : table_.all()) {
    fresh->has_any = true;
    if (!token.tenant.empty()) {
      fresh->named_tenants.insert(token.tenant);
    }
    if (!token.revoked_at) {
      fresh->holders.emplace(token.digest, Holder{token.tenant, ops::Caller::with(token.scopes)});
    }
  }
  const std::lock_guard lock(mutex_);
  copy_ = std::move(fresh);
  asked_at_ = began;
}

std::shared_ptr<const Tokens::Copy> Tokens::copy() const {
  const std::lock_guard lock(mutex_);
  return copy_;
}

void Tokens::refresh(std::function<void()> done) {
  reader_.post([this, wanted_at = Clock::now(), then = std::move(done)] {
    try {
      // One reading serves all who were waiting when it began.
      if (asked_at_.load() < wanted_at) {
        read();
      }
    } catch (const std::exception&) {
      asked_at_ = Clock::now();
    }
    then();
  });
}

}  // namespace nowline::server
