#include "conversation/protocols/batches.hpp"

#include "text/text.hpp"

namespace nowline::conversation {
namespace {

// A file that is for anything else, such as training, has to stay as it is.
bool is_upload_for_batch(std::string_view form) {
  const std::size_t field = form.find(R"(; name="purpose")");
  const std::size_t value = form.find("\r\n\r\n", field);
  return value != form.npos && form.substr(value + 4).starts_with("batch\r\n--");
}

}  // namespace

bool BatchItems::may_be_at(std::string_view path) {
  return path == "/messages/batches" || path == "/files" || path == "/v1/files";
}

bool BatchItems::begins_file(std::string_view beginning) {
  return beginning.find(R"("custom_id")") != std::string_view::npos;
}

BatchItems::BatchItems(std::string_view bytes) {
  if (!bytes.starts_with("--")) {
    const JsonDocument document(bytes);
    for (const JsonValue request : document.root()["requests"]) {
      if (request["params"].is_object()) {
        all.push_back(
            {{&anthropic()}, std::string(request["custom_id"].text()), request["params"].raw()});
      }
    }
    return;
  }
  // None of a form's own lines is JSON.
  for (const std::string_view line : text::split(is_upload_for_batch(bytes) ? bytes : "", '\n')) {
    const JsonDocument document(line);
    const JsonValue request = document.root();
    const auto route = Protocol::route_of(request["url"].text(), true);
    if (route && route->job == Job::answer && request["body"].is_object()) {
      all.push_back({*route, std::string(request["custom_id"].text()), request["body"].raw()});
    }
  }
}

}  // namespace nowline::conversation
