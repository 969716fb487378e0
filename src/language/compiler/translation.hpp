#pragma once

#include "language/compiler/rules.hpp"

namespace nowline::compiler {

/// Turns one alternative into the body of a C++ function. A pattern becomes a condition that moves
/// `at` over the tokens that it reads.
class Translation {
 public:
  Translation(Rule::Alternative& alternative, const Rule& rule, Rules& rules, Words& words);

  void run();

 private:
  struct Pattern {
    std::string code = "true";
    /// Of C++. Empty if it has no value.
    std::string type;
    /// How many tokens it reads, if that is fixed.
    std::optional<int> length = 0;
    bool may_be_empty = true;
    Needed first = std::set<int>();
    std::set<const Rule*> first_rules;
    std::vector<Need> needs;
  };

  // Reading the line: translation.cpp.
  bool sees(std::string_view sign);
  bool skip(std::string_view sign);

  void expect(std::string_view sign);
  std::string name();
  std::string text_in_quotes();
  std::string temporary();
  int tag(const std::string& name) const;
  std::string evidence(const std::string& usual);

  // patterns.cpp. A pattern's value goes to `target`, which may be empty.
  bool ends_sequence();
  Pattern sequence(const std::string& target);
  Pattern item(const std::string& target);
  Pattern primary(const std::string& target);
  Pattern choice(const std::string& target);
  Pattern token(const std::string& target);
  std::string test(Pattern& pattern, std::string& value);
  std::string look(const std::string& from, bool is_behind);

  // expressions.cpp.
  std::string expression(std::size_t level = 0);
  std::string operand();
  std::string call(const std::string& function);
  std::string context(const std::string& begin, const std::string& end, const std::string& word);
  std::string capture();

  Rule::Alternative& alternative_;
  const Rule& rule_;
  Rules& rules_;
  Words& words_;
  const Line& line_;
  std::string_view rest_;
  /// In order, with their types.
  std::vector<std::pair<std::string, std::string>> captures_;
  int temporaries_ = 0;
};

}  // namespace nowline::compiler
