#pragma once

#include <string>
#include <unordered_map>
#include <vector>

namespace nowline::retrieval {

struct LabelledQuestion {
  std::string text;
  bool time_dependent = false;
};

/// Logistic regression on a question's words and pairs of words.
class RouterModel {
 public:
  /// On questions that the model which judged them had not been fitted to.
  struct Estimate {
    double recall = 0;
    double saved = 0;
  };

  /// Trained on English search questions.
  static const RouterModel& built_in();
  /// Reads what `text` gives. Throws Error, naming the line.
  static RouterModel parse(std::string_view text);
  /// Sets the threshold by cross-validation, with a margin for chance and drift. Throws Error for
  /// too few.
  static RouterModel fit(const std::vector<LabelledQuestion>& questions, double recall,
                         Estimate& estimate);

  std::string text() const;
  /// That the answer depends on time.
  double probability(std::string_view question) const;
  double threshold() const { return threshold_; }
  /// Whether it has seen enough of the question's words to judge it.
  bool knows(std::string_view question) const;

 private:
  static RouterModel descend(const std::vector<const LabelledQuestion*>& questions);

  std::unordered_map<std::string, double> weights_;
  double bias_ = 0;
  double threshold_ = 0;
};

}  // namespace nowline::retrieval
