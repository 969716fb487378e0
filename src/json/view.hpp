#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nowline {

/// A value in a JsonDocument, which knows where its bytes are. Asking for what is not there gives a
/// missing value, so `body["thinking"]["type"].text()` needs no checks.
class JsonValue {
 public:
  enum class Type : std::uint8_t { missing, null, boolean, number, string, array, object };

  struct Node {
    Type type = Type::missing;
    /// Whether half of a surrogate pair in its text was read as U+FFFD.
    bool is_mended = false;
    /// This node and all below it, which follow it in order.
    std::uint32_t size = 1;
    std::string_view key;
    std::string_view raw;
    std::string_view text;
  };

  class Iterator {
   public:
    explicit Iterator(const Node* node) : node_(node) {}

    JsonValue operator*() const { return JsonValue(node_); }
    Iterator& operator++() {
      node_ += node_->size;
      return *this;
    }
    friend bool operator==(Iterator, Iterator) = default;

   private:
    const Node* node_;
  };

  JsonValue() = default;
  explicit JsonValue(const Node* node) : node_(node) {}

  Type type() const { return node_->type; }
  bool is_string() const { return type() == Type::string; }
  bool is_array() const { return type() == Type::array; }
  bool is_object() const { return type() == Type::object; }
  bool is_missing() const { return type() == Type::missing; }
  /// Neither missing nor null.
  explicit operator bool() const { return type() > Type::null; }

  /// Its bytes in the document's source.
  std::string_view raw() const { return node_->raw; }
  /// A string's characters. Empty for anything else.
  std::string_view text() const { return node_->text; }
  /// Its name in the object that holds it.
  std::string_view key() const { return node_->key; }
  bool is_mended() const { return node_->is_mended; }
  std::optional<std::int64_t> integer() const;
  std::optional<double> number() const;

  /// Of two fields with one name, most parsers keep the last.
  JsonValue operator[](std::string_view key) const {
    JsonValue found;
    for (const JsonValue field : is_object() ? *this : JsonValue()) {
      found = field.key() == key ? field : found;
    }
    return found;
  }
  JsonValue front() const { return empty() ? JsonValue() : *begin(); }
  JsonValue back() const;
  bool empty() const { return node_->size == 1; }

  /// The elements of an array, or the fields of an object.
  Iterator begin() const { return Iterator(node_ + 1); }
  Iterator end() const { return Iterator(node_ + node_->size); }

 private:
  static const Node missing_node;

  const Node* node_ = &missing_node;
};

/// The one reader of JSON. The source must outlive the document and its values. It may begin with a
/// byte-order mark, and half of a surrogate pair, as a cut emoji leaves, is read as U+FFFD.
class JsonDocument {
 public:
  /// Throws Error past the limits of depth and size.
  explicit JsonDocument(std::string_view source);
  /// The same, for a source whose first `common` bytes are those of another document's. The
  /// elements of a field's list that are all within those are not read again.
  JsonDocument(std::string_view source, const JsonDocument& earlier, std::size_t common);
  JsonDocument(JsonDocument&&) = default;
  JsonDocument& operator=(JsonDocument&&) = default;

  /// Missing if the source is not JSON, and then `fault` says why.
  JsonValue value() const { return nodes_.empty() ? JsonValue() : JsonValue(nodes_.data()); }
  const std::string& fault() const { return fault_; }
  /// The value, if it is an object.
  JsonValue root() const { return value().is_object() ? value() : JsonValue(); }

  std::size_t values() const { return nodes_.size(); }
  /// What it holds in memory.
  std::size_t bytes() const;

 private:
  class Reader;
  using Unescaped = std::shared_ptr<std::vector<char>>;

  JsonDocument() = default;
  void read(std::string_view source);
  bool go_on_from(const JsonDocument& earlier, std::size_t common);

  std::string_view source_;
  /// The strings that have escapes. A document shares those of the ones that it goes on from.
  std::vector<Unescaped> unescaped_;
  std::vector<JsonValue::Node> nodes_;
  std::string fault_;
};

}  // namespace nowline
