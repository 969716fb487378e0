#include "conversation/protocols/mounts.hpp"

#include <algorithm>
#include <array>

namespace nowline::conversation {

std::span<const Mount> Mount::all() {
  static const std::array mounts = {
      Mount{"/v1"},
      Mount{"/openai", &openai_chat(), "azure.ai.openai", "azure_upstream",
            "The endpoint for Azure OpenAI, if it differs"},
      Mount{"/v1beta", &gemini()},
      Mount{"/v1alpha", &gemini()},
      Mount{"/upload", &gemini()},
      Mount{"/v1beta1", &gemini(), "gcp.vertex_ai", "vertex_upstream",
            "The endpoint for Vertex AI, if it differs"},
      Mount{"/v1/projects", nullptr, "gcp.vertex_ai", "vertex_upstream", "", false},
      Mount{"/model", &bedrock_converse(), "aws.bedrock", "", "", false},
      Mount{"/api", &ollama(), "", "", "", false}};
  return mounts;
}

const Mount* Mount::of(std::string_view path) {
  const auto found = std::find_if(all().rbegin(), all().rend(), [path](const Mount& mount) {
    return path.starts_with(mount.prefix) && path.substr(mount.prefix.size()).starts_with('/');
  });
  return found == all().rend() ? nullptr : &*found;
}

std::string_view root_of(std::string_view base_path, const Mount& own) {
  for (const Mount& mount : Mount::all()) {
    if ((mount.may_end_any_base || &mount == &own) && base_path.ends_with(mount.prefix)) {
      base_path.remove_suffix(mount.prefix.size());
    }
  }
  return base_path;
}

BedrockPath BedrockPath::of(std::string_view path) {
  const std::size_t last = path.rfind('/');
  std::string_view model = path.substr(0, last);
  constexpr std::string_view mark = "/model/";
  if (const std::size_t at = model.find(mark); at != model.npos) {
    model.remove_prefix(at + mark.size());
  }
  BedrockPath own{std::string(model.substr(model.starts_with('/') ? 1 : 0)), path.substr(last + 1)};
  // Of the signs in a model's name or ARN, clients escape these.
  for (const auto& [escape, sign] : {std::pair("%3A", ":"), {"%2F", "/"}}) {
    for (std::size_t at = 0; (at = own.model.find(escape, at)) != own.model.npos;) {
      own.model.replace(at, 3, sign);
    }
  }
  return own;
}

std::optional<Protocol::Route> invoked_on_bedrock(std::string_view path) {
  const bool streams = path.ends_with("/invoke-with-response-stream");
  if (!streams && !path.ends_with("/invoke")) {
    return std::nullopt;
  }
  const std::string model = BedrockPath::of(path).model;
  const auto is_named = [&model](std::string_view part) { return model.find(part) != model.npos; };
  const bool is_for_media =
      std::ranges::any_of(std::array{"canvas", "reel", "sonic", "embed"}, is_named);
  for (const auto& [maker, protocol] : {std::pair("anthropic.", &anthropic()),
                                        {"openai.", &openai_chat()},
                                        {"amazon.nova", &bedrock_converse()}}) {
    if (is_named(maker) && !is_for_media) {
      return Protocol::Route{
          .protocol = protocol, .model = model, .streams = streams, .framing = Framing::aws_chunks};
    }
  }
  return std::nullopt;
}

std::string deployment_in(std::string_view path) {
  constexpr std::string_view mark = "/deployments/";
  const std::size_t at = path.find(mark);
  path = at == std::string_view::npos ? "" : path.substr(at + mark.size());
  return std::string(path.substr(0, path.find('/')));
}

}  // namespace nowline::conversation
