#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "json/quote.hpp"
#include "json/view.hpp"

namespace nowline {

std::string joined(std::span<const std::string_view> slices);

/// Edits to a JSON text that leave every other byte as it was. Values must be of a document over
/// the same source.
class Splices {
 public:
  explicit Splices(std::string_view source) : source_(source) {}

  void prepend_text(JsonValue string, std::string_view text);
  void append_text(JsonValue string, std::string_view text);

  /// `json` is an element, or for an object a "key":value.
  void prepend_element(JsonValue container, std::string_view json);
  void append_element(JsonValue container, std::string_view json);
  void insert_after(JsonValue element, std::string_view json);

  void wrap(JsonValue value, std::string_view before, std::string_view after);
  void replace(JsonValue value, std::string_view json);
  /// Replaces a field, or adds it.
  void set(JsonValue object, std::string_view key, std::string_view json);

  /// Those of another, over the same source.
  void add(const Splices& other);

  bool empty() const { return splices_.empty(); }
  /// The edited text, as slices of the source and of these edits, which must outlive them.
  std::vector<std::string_view> slices() const;
  std::string apply() const { return joined(slices()); }

 private:
  struct Splice {
    const char* position;
    std::size_t removed;
    std::string text;
  };

  std::string_view source_;
  std::vector<Splice> splices_;
};

}  // namespace nowline
