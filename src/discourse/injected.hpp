#pragma once

#include <string_view>

namespace nowline::discourse {

/// Whether a text is all one tagged block, perhaps under a heading, and no document. Agents put
/// their environment and standing instructions so, before what the user has typed.
bool is_tagged_context(std::string_view text);

}  // namespace nowline::discourse
