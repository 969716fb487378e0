#include "conversation/protocols/mounts.hpp"

#include <algorithm>
#include <array>

namespace nowline::conversation {

std::span<const Mount> Mount::all() {
  static const std::array mounts = {
      Mount{"/v1"},
      Mount{"/openai", &openai_chat(), "azure.ai.openai", "azure_upstream",
            "The endpoint for Azure OpenAI, if it differs"},
      Mount{"/v1beta", &gemini()}, Mount{"/v1alpha", &gemini()}, Mount{"/upload", &gemini()}};
  return mounts;
}

const Mount* Mount::of(std::string_view path) {
  const auto found = std::ranges::find_if(all(), [path](const Mount& mount) {
    return path.starts_with(mount.prefix) && path.substr(mount.prefix.size()).starts_with('/');
  });
  return found == all().end() ? nullptr : &*found;
}

std::string_view root_of(std::string_view base_path) {
  for (const Mount& mount : Mount::all()) {
    if (base_path.ends_with(mount.prefix)) {
      base_path.remove_suffix(mount.prefix.size());
    }
  }
  return base_path;
}

std::string deployment_in(std::string_view path) {
  constexpr std::string_view mark = "/deployments/";
  const std::size_t at = path.find(mark);
  path = at == std::string_view::npos ? "" : path.substr(at + mark.size());
  return std::string(path.substr(0, path.find('/')));
}

}  // namespace nowline::conversation
