#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// A struct lists its fields once. Its reader, writer and schema (json/codec.hpp) come from that
// list, and from the schema come the flags, the OpenAPI document and the bindings' types.
//
//   struct Turn {
//     Instant at;
//     std::optional<std::string> note;
//     NOWLINE_FIELDS(at, note)
//   };
//
// A std::optional is left out when it is empty. A struct with a `type_name` has a schema by that
// name, and any other is a plain object where it is nested.
namespace nowline::json {

/// Always written, as null when it is empty.
template <class Value>
struct OrNull : std::optional<Value> {
  using std::optional<Value>::optional;
  OrNull(std::optional<Value> value) : std::optional<Value>(std::move(value)) {}
  friend bool operator==(const OrNull& one, const OrNull& other) {
    return one && other ? *one == *other : !one && !other;
  }
};

inline OrNull<std::string> null_if_empty(std::string text) {
  return text.empty() ? std::nullopt : std::optional(std::move(text));
}

/// A text or a list that is left out when it is empty.
template <class Value>
struct IfAny : Value {
  using Value::Value;
  IfAny(Value value) : Value(std::move(value)) {}
};

/// One of a fixed list of names.
template <const auto& names>
struct Choice : std::string_view {
  static constexpr const auto& choices = names;
  Choice(std::string_view name = {}) : std::string_view(name) {}
};

/// A list whose values are made as it is written, so that they are never all in memory. `each`
/// gives a value and how far it has come, from 0 to 1.
template <class Value>
struct Made {
  using value_type = Value;
  using Take = std::function<void(const Value& value, double progress)>;
  std::function<void(const Take&)> each;
};

/// Any bytes, which JSON spells in hexadecimal.
struct Bytes : std::string {
  using std::string::string;
  Bytes(std::string bytes) : std::string(std::move(bytes)) {}
};

/// An object whose keys are data.
template <class Value>
struct Map : std::vector<std::pair<std::string, Value>> {};

/// `source` is an object or a text that spells one.
enum class Type { any, string, integer, number, boolean, object, array, source };

/// JSON that is not ours to understand, with its bytes as they came.
template <Type>
struct Raw {
  std::string text;
  friend bool operator==(const Raw&, const Raw&) = default;
};
using Any = Raw<Type::any>;
using Object = Raw<Type::object>;
using List = Raw<Type::array>;
using Source = Raw<Type::source>;

/// Specialise it to spell a type as another: `Wire`, `to`, `from`, and perhaps `format`.
template <class Value>
struct As {};

/// For an enum with a name_of, whose values run from 0 to `last`.
template <auto last>
struct ByName {
  static std::vector<std::string_view> names() {
    std::vector<std::string_view> all;
    for (int value = 0; value <= static_cast<int>(last); ++value) {
      all.push_back(name_of(static_cast<decltype(last)>(value)));
    }
    return all;
  }
};

}  // namespace nowline::json

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define NOWLINE_FIELDS(...)                      \
  static void fields(auto& self, auto&& field) { \
    NOWLINE_EACH(NOWLINE_FIELD, __VA_ARGS__)     \
  }
#define NOWLINE_FIELDS_AFTER(Base, ...)          \
  static void fields(auto& self, auto&& field) { \
    Base::fields(self, field);                   \
    NOWLINE_EACH(NOWLINE_FIELD, __VA_ARGS__)     \
  }
/// For a request, whose fields are each (name, "help"), or (Base) for all of those.
#define NOWLINE_PARAMETERS(...)                                                    \
  static void fields([[maybe_unused]] auto& self, [[maybe_unused]] auto&& field) { \
    NOWLINE_EACH(NOWLINE_PAIR, __VA_ARGS__)                                        \
  }

#define NOWLINE_FIELD(name) field(#name, self.name, "");
#define NOWLINE_PAIR(pair) NOWLINE_PARAMETER pair
#define NOWLINE_PARAMETER(...) \
  NOWLINE_THIRD(__VA_ARGS__, NOWLINE_OWN, NOWLINE_INHERITED, )(__VA_ARGS__)
#define NOWLINE_OWN(name, help) field(#name, self.name, help);
#define NOWLINE_INHERITED(Base) Base::fields(self, field);
#define NOWLINE_THIRD(first, second, third, ...) third

// Applies a macro to each of up to 64 arguments.
#define NOWLINE_EACH(macro, ...) __VA_OPT__(NOWLINE_64(NOWLINE_NEXT(macro, __VA_ARGS__)))
#define NOWLINE_NEXT(macro, first, ...) \
  macro(first) __VA_OPT__(NOWLINE_AGAIN NOWLINE_CALL(macro, __VA_ARGS__))
#define NOWLINE_AGAIN() NOWLINE_NEXT
#define NOWLINE_CALL ()
#define NOWLINE_64(...) NOWLINE_16(NOWLINE_16(NOWLINE_16(NOWLINE_16(__VA_ARGS__))))
#define NOWLINE_16(...) NOWLINE_4(NOWLINE_4(NOWLINE_4(NOWLINE_4(__VA_ARGS__))))
#define NOWLINE_4(...) NOWLINE_1(NOWLINE_1(NOWLINE_1(NOWLINE_1(__VA_ARGS__))))
#define NOWLINE_1(...) __VA_ARGS__
// NOLINTEND(bugprone-macro-parentheses)
