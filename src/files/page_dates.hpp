#pragma once

#include <filesystem>

#include "ops/operation.hpp"

namespace nowline::files {

/// A date as a page spells it.
struct FoundDate {
  std::string text;
  /// Such as "front matter: date".
  std::string source;
};

/// Each is from the first place that gave one, so look in the surest place first.
class PageDates {
 public:
  enum Kind { written, published, updated, effective, expiry };

  explicit PageDates(const ops::Context& context) : context_(context) {}

  const std::optional<FoundDate>& operator[](Kind kind) const { return found_.at(kind); }
  /// The best that there is for when it was written.
  std::optional<FoundDate> created() const;
  void offer(Kind kind, FoundDate date);

  /// Takes out the fields that say just what a document's own dates will.
  void read_fields(Json& fields, std::string_view source);
  /// "2024-03-05-notes", "blog/2024/03/05/notes" or "5 March 2024". With `by_month`,
  /// "2024/03/notes".
  void read_name(std::string_view name, std::string_view source, bool by_month = false);
  /// "Last updated: March 5, 2024", near the top.
  void read_labels(std::string_view text);
  /// Whether a line is a label and its date, and so no title.
  bool read_line(std::string_view line);

 private:
  /// Gives how many bytes it took.
  std::size_t read_label(std::string_view rest);

  const ops::Context& context_;
  std::array<std::optional<FoundDate>, expiry + 1> found_;
};

}  // namespace nowline::files
