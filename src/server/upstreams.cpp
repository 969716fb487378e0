#include "server/upstreams.hpp"

#include "text/text.hpp"

namespace nowline::server {

// The usual mount stands for the base URL's own path. Any other begins where the provider's do.
std::string Destination::path_at(const Url& base) const {
  return mount.is_usual() && protocol.version == mount.prefix
             ? base.path + std::string(path.substr(mount.prefix.size()))
             : std::string(conversation::root_of(base.path, mount)).append(path);
}

void Upstreams::add_those_of(const Settings& settings) {
  const std::string place =
      (settings.profile.empty() ? "" : " of the profile " + settings.profile) +
      (settings.tenant.empty() ? "" : " of the tenant " + settings.tenant);
  const auto add = [&](const std::string& text, const std::string& name) {
    if (!text.empty() && text != "none") {
      by_url_[text] = Upstream::at(text, name + place);
    }
  };
  add(settings.upstream, "The upstream");
  for (const auto& [key, url] : settings.own_upstreams) {
    add(url, flag_for(key));
  }
  for (const auto& [name, model] : settings.models) {
    add(model.upstream, "The upstream of the model " + text::quoted(name));
  }
  for (const std::vector<Settings>* others : {&settings.profiles, &settings.tenants}) {
    std::ranges::for_each(*others, [this](const Settings& one) { add_those_of(one); });
  }
}

Upstreams::Upstreams(const Settings& settings) : trust_(settings.ca_file) {
  add_those_of(settings);
  if (by_url_.empty() && settings.upstream != "none") {
    throw Error(
        ErrorCode::invalid_setting,
        "There is no default upstream. Give the provider's base URL, as in --upstream "
        "https://api.openai.com/v1, or --upstream none to serve only nowline's own routes.");
  }
}

const Upstream* Upstreams::choose(const Destination& destination, std::string_view model) const {
  const auto& [settings, mount, protocol, path, query, signature] = destination;
  std::string url = model.empty() ? "" : settings.model(model).upstream;
  // A provider's mount may serve another protocol than its own, as Gemini's does Chat Completions.
  const auto& owner = mount.protocol != nullptr ? *mount.protocol : protocol;
  for (const std::string_view key : {mount.upstream_key, owner.upstream_key}) {
    const auto own = settings.own_upstreams.find(key);
    url = url.empty() && own != settings.own_upstreams.end() ? own->second : url;
  }
  const auto found = by_url_.find(url.empty() ? settings.upstream : url);
  return found == by_url_.end() ? nullptr : &found->second;
}

}  // namespace nowline::server
