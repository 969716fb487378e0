#include "server/address.hpp"

#include <algorithm>

#include "conversation/protocols/mounts.hpp"
#include "net/url.hpp"
#include "text/text.hpp"

namespace nowline::server {
namespace {

constexpr std::string_view profile_prefix = "/p/";
constexpr std::string_view zone_prefix = "/tz/";

void take_profile(std::string_view& path, Address& address) {
  if (address.profile.empty() && path.starts_with(profile_prefix)) {
    const std::string_view rest = path.substr(profile_prefix.size());
    address.profile = rest.substr(0, rest.find('/'));
    path = address.profile.empty() ? path : rest.substr(address.profile.size());
  }
}

// A zone has slashes of its own, so it ends where something else begins.
void take_zone(std::string_view& path, Address& address) {
  for (std::size_t end = path.starts_with(zone_prefix) ? path.find('/', zone_prefix.size() + 1)
                                                       : path.npos;
       end != path.npos; end = path.find('/', end + 1)) {
    if (path.substr(end).starts_with(profile_prefix) ||
        conversation::Mount::of(path.substr(end)) != nullptr) {
      address.zone =
          net::percent_decoded(path.substr(zone_prefix.size(), end - zone_prefix.size()));
      path.remove_prefix(end);
      return;
    }
  }
}

}  // namespace

Address Address::of(std::string_view target) {
  std::string_view path = target.substr(0, target.find('?'));
  Address address{.query = std::string(target.substr(std::min(path.size() + 1, target.size())))};
  take_profile(path, address);
  take_zone(path, address);
  take_profile(path, address);
  address.path = path;
  return address;
}

std::string Address::field(std::string_view name) const {
  for (const std::string_view pair : text::split(query, '&')) {
    if (pair.starts_with(name) && pair.substr(name.size()).starts_with('=')) {
      return net::percent_decoded(pair.substr(name.size() + 1));
    }
  }
  return {};
}

}  // namespace nowline::server
