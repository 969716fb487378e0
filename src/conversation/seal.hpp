#pragma once

#include <optional>
#include <string>

#include "text/digest.hpp"

// AES-GCM, for a text that the store is to hold and not to read.
namespace nowline::conversation {

std::string sealed(std::string_view text, const Digest& key);
/// Nothing if the key is another, or the bytes were changed.
std::optional<std::string> unsealed(std::string_view bytes, const Digest& key);

}  // namespace nowline::conversation
