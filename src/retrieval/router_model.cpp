#include "retrieval/router_model.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include <fmt/format.h>

#include "data/retrieval_router_txt.hpp"
#include "language/words.hpp"
#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {
namespace {

std::set<std::string> features_of(std::string_view question) {
  std::set<std::string> features;
  std::string previous = "^";
  for (std::string& word : language::words_of(question)) {
    // Which year it is matters less than that there is one.
    word = word.size() == 4 && text::integer(word) ? "0000" : word;
    features.insert(previous.append("_").append(word));
    features.insert(previous = word);
  }
  return features;
}

double logistic(double sum) {
  return 1 / (1 + std::exp(-sum));
}

}  // namespace

const RouterModel& RouterModel::built_in() {
  static const RouterModel model = parse(data::retrieval_router_txt);
  return model;
}

RouterModel RouterModel::parse(std::string_view text) {
  const std::vector<std::string_view> lines = text::data_lines(text::without_byte_order_mark(text));
  if (lines.size() < 3 || lines[0] != "version 1" || !lines[1].starts_with("threshold ") ||
      !lines[2].starts_with("bias ")) {
    throw Error(ErrorCode::invalid_setting,
                "It is not a router of version 1. Make one with `nowline route-train`.");
  }
  const auto number_of = [](std::string_view line) {
    double number = 0;
    if (std::from_chars(line.begin() + (line.rfind(' ') + 1), line.end(), number).ptr !=
        line.end()) {
      throw Error(ErrorCode::invalid_setting,
                  "The router's line " + text::quoted(line) + " does not end in a number.");
    }
    return number;
  };

  RouterModel model;
  model.threshold_ = number_of(lines[1]);
  model.bias_ = number_of(lines[2]);
  for (const std::string_view line : std::span(lines).subspan(3)) {
    model.weights_.emplace(line.substr(0, line.rfind(' ')), number_of(line));
  }
  return model;
}

std::string RouterModel::text() const {
  std::string text = fmt::format("version 1\nthreshold {:.5f}\nbias {:.3f}\n", threshold_, bias_);
  for (const auto& [feature, weight] : std::map(weights_.begin(), weights_.end())) {
    text += fmt::format("{} {:.3f}\n", feature, weight);
  }
  return text;
}

double RouterModel::probability(std::string_view question) const {
  double sum = bias_;
  for (const std::string& feature : features_of(question)) {
    const auto weight = weights_.find(feature);
    sum += weight == weights_.end() ? 0 : weight->second;
  }
  return logistic(sum);
}

bool RouterModel::knows(std::string_view question) const {
  const std::vector<std::string> words = language::words_of(question);
  const auto known = std::ranges::count_if(
      words, [this](const std::string& word) { return weights_.contains(word); });
  return known >= 2 && known * 5 >= std::ssize(words) * 2;
}

// AdaGrad over the whole set at each step, which needs no random order and so always gives the
// same.
RouterModel RouterModel::descend(const std::vector<const LabelledQuestion*>& questions) {
  constexpr int steps = 300;
  constexpr double rate = 0.3;
  constexpr double shrinkage = 2;

  std::map<std::string, std::vector<std::size_t>> holders;
  for (std::size_t index = 0; index < questions.size(); ++index) {
    holders[""].push_back(index);  // The bias.
    for (const std::string& feature : features_of(questions[index]->text)) {
      holders[feature].push_back(index);
    }
  }
  std::erase_if(holders, [](const auto& feature) { return feature.second.size() < 2; });

  std::vector<double> sums(questions.size());
  std::vector<double> errors(questions.size());
  std::vector<double> weights(holders.size());
  std::vector<double> squares(holders.size(), 1);
  for (int step = 0; step < steps; ++step) {
    for (std::size_t index = 0; index < sums.size(); ++index) {
      errors[index] = logistic(sums[index]) - (questions[index]->time_dependent ? 1 : 0);
    }
    std::size_t place = 0;
    for (const auto& [feature, indices] : holders) {
      double slope = feature.empty() ? 0 : shrinkage * weights[place];
      std::ranges::for_each(indices, [&](std::size_t index) { slope += errors[index]; });
      const double change = -rate * slope / std::sqrt(squares[place] += slope * slope);
      std::ranges::for_each(indices, [&](std::size_t index) { sums[index] += change; });
      weights[place++] += change;
    }
  }

  RouterModel model;
  auto weight = weights.begin();
  for (const auto& [feature, indices] : holders) {
    (feature.empty() ? model.bias_ : model.weights_[feature]) = *weight++;
  }
  return model;
}

RouterModel RouterModel::fit(const std::vector<LabelledQuestion>& questions, double recall,
                             Estimate& estimate) {
  constexpr std::size_t folds = 10;
  const auto dependent = std::ranges::count_if(questions, &LabelledQuestion::time_dependent);
  if (dependent < 20 || std::ssize(questions) - dependent < 20) {
    throw Error(
        ErrorCode::invalid_request,
        "A router needs at least 20 questions of each label, and does better with thousands.");
  }

  const auto fit_without = [&](std::size_t fold) {
    std::vector<const LabelledQuestion*> rest;
    for (std::size_t index = 0; index < questions.size(); ++index) {
      if (index % folds != fold) {
        rest.push_back(&questions[index]);
      }
    }
    return descend(rest);
  };
  std::vector<double> all;
  std::vector<double> of_dependent;
  for (std::size_t fold = 0; fold < folds; ++fold) {
    const RouterModel model = fit_without(fold);
    for (std::size_t index = fold; index < questions.size(); index += folds) {
      // One that the model does not know falls to the rule, which retrieves.
      all.push_back(model.knows(questions[index].text) ? model.probability(questions[index].text)
                                                       : 1);
      if (questions[index].time_dependent) {
        of_dependent.push_back(all.back());
      }
    }
  }

  // Aiming at the recall itself would miss it on new questions half of the time. Those also differ
  // more from the training set than its folds do from each other, and were missed over twice as
  // often.
  constexpr double drift = 2.2;
  const auto count = static_cast<double>(dependent);
  const double chance = 2 * std::sqrt(recall * (1 - recall) / count);
  const double aim = std::clamp(recall + chance, 1 - (1 - recall) / drift, 1.0);
  std::ranges::sort(of_dependent);
  const auto missed = static_cast<std::size_t>((1 - aim) * count);

  RouterModel model = fit_without(folds);
  model.threshold_ = of_dependent[missed];
  const auto saved =
      std::ranges::count_if(all, [&model](double one) { return one < model.threshold_; });
  estimate = {1 - static_cast<double>(missed) / count,
              static_cast<double>(saved) / static_cast<double>(all.size())};
  return model;
}

}  // namespace nowline::retrieval
