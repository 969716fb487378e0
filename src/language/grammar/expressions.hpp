#pragma once

#include <memory>
#include <optional>

#include "language/grammar/finder.hpp"

namespace nowline::language {

/// A text's expressions in order: those of its own language, and English ones, which are read
/// everywhere.
class Expressions {
 public:
  struct Source {
    Source(std::string_view text, const Language& language, const Policy& policy)
        : finder(text, language, policy) {}

    Finder finder;
    /// What is left of its island.
    std::span<const Found> rest;
    /// For a reader to keep what it makes of the island. It is cleared with each new one.
    std::shared_ptr<Tree> kept;
    bool has_ended = false;
  };

  Expressions(std::string_view text, const Language& language, const Policy& policy,
              bool with_doubted);

  /// Its `rest` begins with the next expression, until the next call. Null at the end.
  Source* next();

 private:
  const Found* peek(Source& source) const;

  Source own_;
  std::optional<Source> english_;
  Source* last_ = nullptr;
  bool with_doubted_;
};

}  // namespace nowline::language
