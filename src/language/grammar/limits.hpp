#pragma once

namespace nowline::language {

/// How many rules may be `remembered`. A parse has room for each at every token.
constexpr int most_remembered = 24;

}  // namespace nowline::language
