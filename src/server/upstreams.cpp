#include "server/upstreams.hpp"

#include "text/text.hpp"

namespace nowline::server {

Upstreams::Upstreams(const Settings& settings) : settings_(settings), trust_(settings.ca_file) {
  const auto add = [this](const std::string& text, const std::string& name) {
    if (!text.empty() && text != "none") {
      by_url_[text] = Upstream::at(text, name);
    }
  };
  add(settings.upstream, "The upstream");
  for (const auto& [protocol, url] : settings.protocol_upstreams) {
    add(url, flag_for(protocol->upstream_key));
  }
  for (const auto& [name, model] : settings.models) {
    add(model.upstream, "The upstream of the model " + text::quoted(name));
  }
  if (by_url_.empty() && settings.upstream != "none") {
    throw Error(
        ErrorCode::invalid_setting,
        "There is no default upstream. Give the provider's base URL, as in --upstream "
        "https://api.openai.com/v1, or --upstream none to serve only nowline's own routes.");
  }
}

const Upstream* Upstreams::choose(const conversation::Protocol& protocol,
                                  std::string_view model) const {
  std::string url = model.empty() ? "" : settings_.model(model).upstream;
  if (url.empty() && settings_.protocol_upstreams.contains(&protocol)) {
    url = settings_.protocol_upstreams.at(&protocol);
  }
  const auto found = by_url_.find(url.empty() ? settings_.upstream : url);
  return found == by_url_.end() ? nullptr : &found->second;
}

}  // namespace nowline::server
