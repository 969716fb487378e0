#include "call/background.hpp"

#include <algorithm>

#include "conversation/keys.hpp"
#include "conversation/seal.hpp"
#include "settings/policies.hpp"

namespace nowline::call {
namespace {

struct Kept {
  int version = 1;
  json::Bytes conversation;
  json::Object policy;
  audit::ZoneSource zone_from = audit::ZoneSource::caller;
  std::string body;
  NOWLINE_FIELDS(version, conversation, policy, zone_from, body)
};

}  // namespace

Background::Background(const Settings& settings, const Request& request, std::string_view reply)
    : secret_(Digest::of({settings.scope_by_credential ? request.credential : "", settings.profile,
                          "background", reply})) {}

std::string Background::key() const {
  return std::string(Digest::of({secret_.view()}).view());
}

conversation::Lookup Background::lookup() const {
  return {.others = {{key(), conversation::key_end::turn}}};
}

json::Bytes Background::sealed(const Request& request, std::string_view body,
                               const audit::Record& record) const {
  return conversation::sealed(json::text_of(Kept{1, request.conversation, record.policy,
                                                 request.zone_from, std::string(body)}),
                              secret_);
}

std::optional<conversation::Entry> Background::reopen(conversation::Found found,
                                                      Request& request) const {
  std::erase_if(found.entries, [](const auto& one) { return !one.details.sealed; });
  const auto entry = std::ranges::max_element(found.entries, {}, &conversation::Entry::key);
  const auto text = entry == found.entries.end()
                        ? std::nullopt
                        : conversation::unsealed(*entry->details.sealed, secret_);
  if (!text) {
    return std::nullopt;
  }

  auto kept = json::parse<Kept>(*text);
  apply_policy(request.policy, kept.policy);
  request.context = {entry->as_of, Zone::parse(entry->zone)};
  request.zone_from = kept.zone_from;
  request.conversation = kept.conversation;
  request.collection.clear();
  // Unless a tool's own mode had it kept, the request was made under block.
  request.check = request.strictest_mode() == CheckMode::block ? request.check : CheckMode::block;
  request.purpose = Purpose::answer;
  request.body = std::move(kept.body);
  entry->id = 0;
  entry->details.sealed.reset();
  return std::move(*entry);
}

}  // namespace nowline::call
