#pragma once

#include <algorithm>
#include <cmath>

#include "language/grammar/builder.hpp"

// The small things that compiled rules are written in.
namespace nowline::language::rules {

template <int... numbers>
constexpr Tags among{Tag(numbers)...};

/// The tags of which a rule needs one.
struct Needed {
  bool admits(const Tags& own) const { return is_any || own.has_any(tags); }

  Tags tags;
  bool is_any = false;
};

/// Whether a rule may look at the token after this one.
inline bool is_in_reach(const Parse& parse, const Token* at) {
  return at <= parse.island.data() + parse.island.size() + 2;
}

template <class Value>
std::string_view spelling_of(const Parse& parse, const Read<Value>& read) {
  return read.begin == read.end
             ? std::string_view()
             : parse.text.substr(read.begin->begin, read.end[-1].end - read.begin->begin);
}

template <class Value>
Read<Value> result(const Value& value, Evidence evidence, const Token* begin, const Token* end) {
  return is_built(value) ? Read<Value>{value, evidence, begin, end} : Read<Value>();
}

template <class Value>
Read<Value> result(const std::optional<Value>& value, Evidence evidence, const Token* begin,
                   const Token* end) {
  return value ? result(*value, evidence, begin, end) : Read<Value>();
}

}  // namespace nowline::language::rules
