#pragma once

#include <string>
#include <string_view>

namespace nowline::text {

std::string to_base64(std::string_view bytes);
/// In either alphabet, padded or not. Empty if it is not Base64.
std::string from_base64(std::string_view digits);

}  // namespace nowline::text
