#include "json/view.hpp"

#include <algorithm>
#include <charconv>
#include <span>

#include <fmt/format.h>
#include <simdjson.h>

#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline {
namespace {

constexpr std::size_t most_values = 2'000'000;

// Deeper JSON could overflow the stack, and a value of two bytes takes some fifty in memory.
void require_within_limits(std::size_t depth, std::size_t values) {
  if (depth >= 200) {
    throw Error(ErrorCode::limit_exceeded, "The JSON nests more than 200 levels deep.");
  }
  if (values >= most_values) {
    throw Error(ErrorCode::limit_exceeded,
                "The JSON has more than 2 million values. Send it in parts.");
  }
}

// simdjson refuses a lone surrogate. Its replacement has the same length, so no byte moves.
bool mend_surrogates(std::span<char> json) {
  const std::string_view text(json.data(), json.size());
  const auto half_at = [text](std::size_t at) {
    unsigned code = 0;
    if (at + 6 <= text.size() && text.substr(at).starts_with("\\u")) {
      std::from_chars(text.begin() + at + 2, text.begin() + at + 6, code, 16);
    }
    return code & 0xFC00U;
  };
  bool mended = false;
  for (auto at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    if (half_at(at) == 0xD800 && half_at(at + 6) == 0xDC00) {
      at += 6;
    } else if (half_at(at) == 0xD800 || half_at(at) == 0xDC00) {
      std::ranges::copy(std::string_view("fffd"), &json[at + 2]);
      mended = true;
    }
  }
  return mended;
}

}  // namespace

const JsonValue::Node JsonValue::missing_node;

std::optional<std::int64_t> JsonValue::integer() const {
  return type() == Type::number ? text::integer(raw()) : std::nullopt;
}

std::optional<double> JsonValue::number() const {
  double number = 0;
  std::from_chars(raw().begin(), raw().end(), number);
  return type() == Type::number ? std::optional(number) : std::nullopt;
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
  // simdjson reads a little past the end, so it needs a copy with room there. Brackets around that
  // let it read a bare string or number as it does any other.
  // `opening` stands in for the source's first bytes.
  Reader(std::string_view source, JsonDocument& into, std::string_view opening = {})
      : unescaped_(into.unescaped_),
        nodes_(into.nodes_),
        source_(source),
        copy_(source.size() + 2) {
    copy_.data()[0] = '[';
    copy_.data()[1 + source.copy(copy_.data() + 1, source.size())] = ']';
    opening.copy(copy_.data() + 1, opening.size());
  }

  /// Gives the fault, if there is one.
  std::string read() {
    // A parser's buffers are six times its text, so only those for small texts are kept for reuse.
    constexpr std::size_t small = std::size_t{256} << 10U;
    thread_local simdjson::ondemand::parser reused;
    simdjson::ondemand::parser own;
    nodes_.clear();
    nodes_.reserve(std::min(source_.size(), small) / 64 + 12);
    unescaped_.clear();
    try {
      simdjson::ondemand::document document =
          (source_.size() <= small ? reused : own).iterate(copy_);
      for (const simdjson::ondemand::value value : document.get_array()) {
        add(value, {}, 0);
      }
      const bool is_whole =
          !nodes_.empty() && nodes_.front().raw.end() == text::trim(source_).end();
      return is_whole ? "" : "It is not one value.";
    } catch (const simdjson::simdjson_error& error) {
      if (error.error() == simdjson::STRING_ERROR &&
          mend_surrogates({copy_.data(), copy_.size()})) {
        is_mended_ = true;
        return read();
      }

      return fmt::format("At line {} or after it: {}",
                         1 + std::ranges::count(source_.substr(0, reached_), '\n'), error.what());
    }
  }

 private:
  using Type = JsonValue::Type;

  // A string that outlasts the parser: the source's own bytes, unless they hold escapes.
  std::string_view keep(std::string_view text, std::size_t spelled_at) {
    if (const std::string_view spelled = source_.substr(spelled_at, text.size()); spelled == text) {
      return spelled;
    }
    if (unescaped_.empty()) {
      unescaped_.emplace_back(std::make_shared<std::vector<char>>())
          ->reserve(source_.size() - spelled_at);
    }
    std::vector<char>& all = *unescaped_.front();
    return {&*all.insert(all.end(), text.begin(), text.end()), text.size()};
  }

  std::string_view name_of(simdjson::ondemand::field& field, std::size_t spelled_at) {
    const char* const begin = field.key().raw();
    const char* end = begin;
    while (*end != '"' && *end != '\\') {
      ++end;
    }
    return keep(*end == '"' ? std::string_view(begin, end) : field.unescaped_key().value(),
                spelled_at);
  }

  void add(simdjson::ondemand::value value, std::string_view key, std::size_t depth) {
    require_within_limits(depth, nodes_.size());
    const std::string_view token = value.raw_json_token();
    const auto begin = static_cast<std::size_t>(token.data() - copy_.data() - 1);
    if (begin >= source_.size()) {
      throw simdjson::simdjson_error(simdjson::INCOMPLETE_ARRAY_OR_OBJECT);
    }
    reached_ = begin;
    const std::size_t index = nodes_.size();
    nodes_.push_back({.key = key, .raw = text::trim(source_.substr(begin, token.size()))});

    std::size_t last = index;
    Type type = Type::null;
    switch (value.type().value()) {
      case simdjson::ondemand::json_type::object:
        type = Type::object;
        for (simdjson::ondemand::field field : value.get_object()) {
          last = nodes_.size();
          const auto spelled = static_cast<std::size_t>(field.key().raw() - copy_.data() - 1);
          const std::string_view name = name_of(field, spelled);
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
        // Most strings have no escape, and need no copy.
        if (const std::string_view raw = nodes_[index].raw;
            raw.size() > 1 && raw.ends_with('"') && raw.find('\\') == raw.npos) {
          value.get_raw_json_string().value();
          nodes_[index].text = raw.substr(1, raw.size() - 2);
        } else {
          nodes_[index].text = keep(value.get_string(), begin + 1);
        }
        nodes_[index].is_mended = is_mended_ && !token.starts_with(nodes_[index].raw);
        break;
      case simdjson::ondemand::json_type::number:
        type = Type::number;
        value.get_double().value();
        break;
      case simdjson::ondemand::json_type::boolean:
        type = Type::boolean;
        value.get_bool().value();
        break;
      case simdjson::ondemand::json_type::null:
        if (nodes_[index].raw != "null") {
          throw simdjson::simdjson_error(simdjson::N_ATOM_ERROR);
        }
    }

    JsonValue::Node& node = nodes_[index];
    node.type = type;
    node.size = static_cast<std::uint32_t>(nodes_.size() - index);
    if (type == Type::array || type == Type::object) {
      const std::size_t close =
          source_.find_first_of("]}", nodes_[last].raw.end() - source_.begin());
      if (close == std::string_view::npos) {  // It was closed by our own bracket.
        throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
      }
      node.raw = source_.substr(begin, close + 1 - begin);
    }
  }

  std::vector<Unescaped>& unescaped_;
  std::vector<JsonValue::Node>& nodes_;
  std::string_view source_;
  simdjson::padded_string copy_;
  std::size_t reached_ = 0;
  bool is_mended_ = false;
};

JsonDocument::JsonDocument(std::string_view source) {
  read(source);
}

JsonDocument::JsonDocument(std::string_view source, const JsonDocument& earlier, std::size_t common)
    : source_(source) {
  if (!go_on_from(earlier, common)) {
    read(source);
  }
}

std::size_t JsonDocument::bytes() const {
  std::size_t size = nodes_.capacity() * sizeof(JsonValue::Node);
  for (const Unescaped& strings : unescaped_) {
    size += strings->capacity();
  }
  return size;
}

// The rest is read as if it followed a list's first element. False if all must be read, as it is
// for any fault, so that the message is the same.
bool JsonDocument::go_on_from(const JsonDocument& earlier, std::size_t common) try {
  using Node = JsonValue::Node;
  constexpr std::string_view opening = R"({"":[true)";
  constexpr std::size_t opening_nodes = 3;
  const auto end_of = [&earlier](const Node& node) {
    return static_cast<std::size_t>(node.raw.end() - earlier.source_.begin());
  };

  const std::vector<Node>& old = earlier.nodes_;
  std::size_t list = 0;
  std::size_t last = 0;
  for (std::size_t field = 1; earlier.root() && field < old.size(); field += old[field].size) {
    for (std::size_t element = field + 1;
         old[field].type == JsonValue::Type::array && element < field + old[field].size &&
         old[element].type == JsonValue::Type::object && end_of(old[element]) <= common;
         element += old[element].size) {
      std::tie(list, last) = std::pair(field, element);
    }
  }
  // What follows the list is unescaped again each time, and in the end outweighs the source.
  const bool is_bloated =
      earlier.bytes() > 2 * earlier.source_.size() + old.capacity() * sizeof(Node);
  if (last == 0 || end_of(old[last]) < opening.size() || is_bloated) {
    return false;
  }

  JsonDocument rest;
  const std::size_t kept = last + old[last].size;
  if (!Reader(source_.substr(end_of(old[last]) - opening.size()), rest, opening).read().empty() ||
      kept + rest.nodes_.size() >= most_values) {
    return false;
  }

  const auto moved = [&](std::string_view bytes) {
    const bool is_in_source = std::less_equal()(earlier.source_.begin(), bytes.begin()) &&
                              std::less()(bytes.begin(), earlier.source_.end());
    return is_in_source ? source_.substr(bytes.begin() - earlier.source_.begin(), bytes.size())
                        : bytes;
  };
  nodes_.reserve(kept + rest.nodes_.size() - opening_nodes);
  for (const Node& node : std::span(old).first(kept)) {
    nodes_.push_back(
        {node.type, node.is_mended, node.size, moved(node.key), moved(node.raw), moved(node.text)});
  }
  nodes_.insert(nodes_.end(), rest.nodes_.begin() + opening_nodes, rest.nodes_.end());
  for (const auto& [own, stand_in] : {std::pair<std::size_t, std::size_t>(0, 0), {list, 1}}) {
    const Node& closed = rest.nodes_[stand_in];
    nodes_[own].raw = {nodes_[own].raw.begin(), closed.raw.end()};
    nodes_[own].size =
        static_cast<std::uint32_t>(kept - own + stand_in + closed.size - opening_nodes);
  }
  unescaped_ = earlier.unescaped_;
  unescaped_.insert(unescaped_.end(), rest.unescaped_.begin(), rest.unescaped_.end());
  return true;
} catch (const Error&) {
  return false;
}

void JsonDocument::read(std::string_view source) {
  source_ = source;
  fault_ = Reader(text::without_byte_order_mark(source), *this).read();
  if (!fault_.empty()) {
    nodes_.clear();
  }
  // A request's nodes last as long as its stream.
  constexpr std::size_t most_spare = 32;
  if (nodes_.capacity() > std::max(3 * nodes_.size() / 2, nodes_.size() + most_spare)) {
    nodes_.shrink_to_fit();
  }
}

}  // namespace nowline
