#include "conversation/protocols/unread.hpp"

#include <algorithm>
#include <array>

#include "text/text.hpp"

namespace nowline::conversation {

bool looks_like_model_call(std::string_view path, std::string_view body) {
  // These take a model and an input too, and give no answer that could have a date.
  static constexpr std::array<std::string_view, 16> other_work = {
      "embed",  "moderation",    "rerank",         "classif",      "score",  "token",
      "images", "audio",         "videos",         "files",        "upload", "tuning",
      "evals",  "vector_stores", "cachedcontents", "conversations"};
  static constexpr std::array<std::string_view, 9> known_calls = {"completions",
                                                                  "interactions",
                                                                  "rawpredict",
                                                                  "converse",
                                                                  "converse-stream",
                                                                  "invoke",
                                                                  "invoke-with-response-stream",
                                                                  "batchgeneratecontent",
                                                                  "/runs"};
  const auto holds = [](std::string_view whole) {
    return [whole](std::string_view part) { return whole.find(part) != std::string_view::npos; };
  };

  const std::string plain = text::lower(path);
  const auto has = holds(body.substr(0, telling_bytes));
  return std::ranges::none_of(other_work, holds(plain)) &&
         (std::ranges::any_of(known_calls,
                              [&plain](std::string_view end) { return plain.ends_with(end); }) ||
          has(R"("messages")") || has(R"("contents")") ||
          (has(R"("model")") && (has(R"("input")") || has(R"("prompt")"))));
}

}  // namespace nowline::conversation
