#pragma once

#include <string_view>

namespace nowline::conversation {

/// How much of a body `looks_like_model_call` needs.
constexpr std::size_t telling_bytes = std::size_t{64} << 10U;

/// For a POST that no protocol reads: whether it may ask a model for an answer all the same.
bool looks_like_model_call(std::string_view path, std::string_view body);

}  // namespace nowline::conversation
