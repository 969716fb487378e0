#pragma once

#include <deque>
#include <set>

#include "language/compiler/needs.hpp"
#include "language/compiler/words.hpp"

namespace nowline::compiler {

struct Rule {
  struct Alternative {
    Line line;
    const Folder* folder = nullptr;
    /// It goes on from what its own rule has read.
    bool extends = false;
    std::string body;
    /// What its first token may be: by its own tests, and as these rules begin.
    Needed first = std::set<int>();
    std::set<const Rule*> first_rules;
    std::vector<Need> needs;
    std::set<const Rule*> calls;
  };

  std::string name;
  const Folder* folder = nullptr;
  /// Of C++.
  std::string type;
  std::optional<int> slot;
  std::vector<Alternative> alternatives;
  /// What its first token may be, in each language.
  std::vector<Needed> first;
  /// And what one of its tokens is.
  std::vector<Needed> needed;

  std::string function() const { return folder->name + '_' + name; }
};

/// The rule files of all folders.
class Rules {
 public:
  Rules(const std::vector<Folder>& folders, Words& words);

  /// The one that a folder means by a name: its own, or an ancestor's.
  Rule* named(const std::string& name, const Folder* folder);

  /// The C++ of every so-manyth rule, so that the parts can be compiled at once.
  std::string part(std::size_t index, std::size_t parts) const;

 private:
  Rule& declare(const Folder& folder, const Line& line);
  void find_first_tokens();
  void find_needed_tokens();
  void require_no_cycle(const Rule& rule, std::vector<const Rule*>& path,
                        std::set<const Rule*>& cleared) const;

  std::string function_of(const Rule& rule) const;
  bool is_in_force(const Rule::Alternative& alternative, std::size_t language) const {
    return (languages_[language]->in_force & alternative.folder->bit) != 0;
  }
  std::string may_begin(const Rule::Alternative& alternative, const std::string& name,
                        std::string& tables) const;

  std::vector<const Folder*> languages_;
  std::deque<Rule> rules_;
  int slots_ = 0;
};

/// Fills in an alternative from its line.
void translate(Rule::Alternative& alternative, const Rule& rule, Rules& rules, Words& words);

}  // namespace nowline::compiler
