#include "conversation/json_view.hpp"

#include <simdjson.h>

#include "language/json_input.hpp"
#include "time/text.hpp"

namespace nowline::conversation {
namespace {

constexpr JsonValue::Node missing_node;

}  // namespace

JsonValue::JsonValue() : node_(&missing_node) {}

std::optional<std::int64_t> JsonValue::integer() const {
  return type() == Type::number ? text::integer(raw()) : std::nullopt;
}

JsonValue JsonValue::operator[](std::string_view key) const {
  // Of two fields with one name, most parsers keep the last.
  JsonValue found;
  if (is_object()) {
    for (const JsonValue field : *this) {
      found = field.key() == key ? field : found;
    }
  }
  return found;
}

JsonValue JsonValue::back() const {
  JsonValue last;
  for (const JsonValue element : *this) {
    last = element;
  }
  return last;
}

class JsonDocument::Reader {
 public:
  explicit Reader(std::vector<char>& unescaped) : unescaped_(unescaped) {}

  std::vector<JsonValue::Node> read(std::string_view source) {
    // A parser's buffers are six times its text, so only those for small texts are kept for reuse.
    constexpr std::size_t small = std::size_t{256} << 10U;
    thread_local simdjson::ondemand::parser reused;
    simdjson::ondemand::parser own;

    // simdjson reads a little past the end, so it needs a copy with room there.
    const simdjson::padded_string padded(source);
    source_ = source;
    padded_ = padded.data();
    simdjson::ondemand::document document = (source.size() <= small ? reused : own).iterate(padded);
    if (document.type() != simdjson::ondemand::json_type::object) {
      return {};
    }
    nodes_.reserve(source.size() / 64 + 16);
    add(document.get_value(), {}, 0);
    const std::string_view root = nodes_.front().raw;
    return root.end() == text::trim(source).end() ? std::move(nodes_)
                                                  : std::vector<JsonValue::Node>();
  }

 private:
  using Type = JsonValue::Type;

  // A string that outlasts the parser: the source's own bytes, unless they hold escapes.
  std::string_view keep(std::string_view text, std::size_t spelled_at) {
    if (const std::string_view spelled = source_.substr(spelled_at, text.size()); spelled == text) {
      return spelled;
    }
    unescaped_.reserve(source_.size());
    return {&*unescaped_.insert(unescaped_.end(), text.begin(), text.end()), text.size()};
  }

  void add(simdjson::ondemand::value value, std::string_view key, std::size_t depth) {
    require_json_within_limits(depth, nodes_.size());
    const std::string_view token = value.raw_json_token();
    const auto begin = static_cast<std::size_t>(token.data() - padded_);
    const std::size_t index = nodes_.size();
    nodes_.push_back({.key = key, .raw = text::trim(source_.substr(begin, token.size()))});

    std::size_t last = index;
    Type type = Type::null;
    switch (value.type().value()) {
      case simdjson::ondemand::json_type::object:
        type = Type::object;
        for (simdjson::ondemand::field field : value.get_object()) {
          last = nodes_.size();
          const auto spelled = static_cast<std::size_t>(field.key().raw() - padded_);
          const std::string_view name = keep(field.unescaped_key(), spelled);
          add(field.value(), name, depth + 1);
        }
        break;
      case simdjson::ondemand::json_type::array:
        type = Type::array;
        for (const simdjson::ondemand::value element : value.get_array()) {
          last = nodes_.size();
          add(element, {}, depth + 1);
        }
        break;
      case simdjson::ondemand::json_type::string:
        type = Type::string;
        // Half of a surrogate pair, as a cut emoji leaves, is taken as it is spelled.
        if (std::string_view text; value.get_string().get(text) == simdjson::SUCCESS) {
          nodes_[index].text = keep(text, begin + 1);
        } else {
          nodes_[index].text = nodes_[index].raw.substr(1, nodes_[index].raw.size() - 2);
        }
        break;
      case simdjson::ondemand::json_type::number:
        type = Type::number;
        break;
      case simdjson::ondemand::json_type::boolean:
        type = Type::boolean;
        break;
      case simdjson::ondemand::json_type::null:
        break;
    }

    JsonValue::Node& node = nodes_[index];
    node.type = type;
    node.size = static_cast<std::uint32_t>(nodes_.size() - index);
    if (type == Type::array || type == Type::object) {
      const std::size_t close =
          source_.find_first_of("]}", nodes_[last].raw.end() - source_.begin());
      node.raw = source_.substr(begin, close + 1 - begin);
    }
  }

  std::vector<char>& unescaped_;
  std::string_view source_;
  const char* padded_ = nullptr;
  std::vector<JsonValue::Node> nodes_;
};

JsonDocument::JsonDocument(std::string_view source) {
  try {
    nodes_ = Reader(unescaped_).read(source);
  } catch (const simdjson::simdjson_error&) {
    nodes_.clear();
  }
}

}  // namespace nowline::conversation
