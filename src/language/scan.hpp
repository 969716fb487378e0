#pragma once

#include <functional>

#include "nowline/language.hpp"

namespace nowline::language {

/// What `scan` gives, one at a time. It holds only those that can still bear on each other.
void scan_each(std::string_view text, const TimeContext& context, const Policy& policy,
               const std::function<void(Mention&&)>& take);

}  // namespace nowline::language
