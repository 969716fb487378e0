#include "conversation/json_view.hpp"

#include <simdjson.h>

#include "nowline/error.hpp"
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
  std::vector<JsonValue::Node> read(std::string_view source) {
    // simdjson reads a little past the end, so it needs a copy with room there.
    const simdjson::padded_string padded(source);
    source_ = source;
    padded_ = padded.data();
    simdjson::ondemand::document document = parser_.iterate(padded);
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

  void add(simdjson::ondemand::value value, std::string_view key, int depth) {
    if (depth >= deepest_nesting) {
      throw Error(ErrorCode::limit_exceeded, "The JSON nests more than 200 levels deep.");
    }
    const std::string_view token = value.raw_json_token();
    const auto begin = static_cast<std::size_t>(token.data() - padded_);
    const std::size_t index = nodes_.size();
    nodes_.push_back({.key = key, .raw = text::trim(source_.substr(begin, token.size()))});

    std::size_t last = index;
    Type type = Type::null;
    switch (value.type()) {
      case simdjson::ondemand::json_type::object:
        type = Type::object;
        for (simdjson::ondemand::field field : value.get_object()) {
          last = nodes_.size();
          const std::string_view name = field.unescaped_key();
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
        if (value.get_string().get(nodes_[index].text) != simdjson::SUCCESS) {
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

  simdjson::ondemand::parser parser_;  // Holds the unescaped strings.
  std::string_view source_;
  const char* padded_ = nullptr;
  std::vector<JsonValue::Node> nodes_;
};

JsonDocument::JsonDocument(std::string_view source) : reader_(std::make_unique<Reader>()) {
  try {
    nodes_ = reader_->read(source);
  } catch (const simdjson::simdjson_error&) {
    nodes_.clear();
  }
}

JsonDocument::~JsonDocument() = default;
JsonDocument::JsonDocument(JsonDocument&&) noexcept = default;
JsonDocument& JsonDocument::operator=(JsonDocument&&) noexcept = default;

}  // namespace nowline::conversation
