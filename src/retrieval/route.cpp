#include "retrieval/route.hpp"

#include <algorithm>
#include <optional>

#include "check/stated.hpp"
#include "language/identify.hpp"
#include "language/words.hpp"
#include "retrieval/terms.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {
namespace {

// A Chinese pair is judged by its two characters.
bool is_small_talk(std::string_view question, const text::WordTable& lists) {
  return std::ranges::all_of(language::words_of(question), [&lists](const std::string& word) {
    return lists.is(word, "search_small_talk") || (text::length(word) == 2 && word.size() == 6);
  });
}

bool is_arithmetic(std::string_view question) {
  const std::string lower = text::lower(question);
  const std::string_view sum =
      std::string_view(lower).substr(lower.starts_with("what is ") ? 8 : 0);
  return sum.find_first_not_of("0123456789+-*/^().,=? ") == std::string_view::npos &&
         sum.find_first_of("+*^") != std::string_view::npos;
}

}  // namespace

Route route(std::string_view question, const RouterModel* model,
            std::optional<Date> knowledge_cutoff, const TimeContext& context,
            const Policy& policy) {
  // The last months before a cutoff are thin in training data.
  const Date known_until =
      knowledge_cutoff.value_or(context.today().plus_months(-24)).plus_months(-2);
  const Language& language = language::identify(question, policy.locale);
  const text::WordTable& lists = language.lists();
  bool names_known_time = false;
  if (lists.in(text::prefix(question, 60), "search_self_contained") &&
      !lists.in(question, "search_private")) {
    return {false, "The task holds all that it needs."};
  }
  for (const Mention& mention : scan(question, context, policy)) {
    for (const DateRange& range : check::ranges_of(mention)) {
      if ((mention.relative && mention.reading && !check::lacks_year(mention)) ||
          (!mention.relative && range.end.value_or(context.today()) >= known_until)) {
        return {true, text::quoted(mention.text) + (mention.relative
                                                        ? " depends on when it is asked."
                                                        : " may be after what the model knows.")};
      }
      names_known_time = names_known_time || !mention.relative;
    }
  }

  if (model != nullptr && (language.reads_english() || model != &RouterModel::built_in()) &&
      model->knows(question)) {
    const double probability = model->probability(question);
    const bool retrieve = probability >= model->threshold();
    return {retrieve,
            retrieve ? "The answer is likely enough to depend on time."
                     : "The answer is unlikely to depend on time.",
            probability};
  }
  if (is_small_talk(question, lists) || is_arithmetic(question)) {
    return {false, "It asks for no facts."};
  }
  if (knowledge_cutoff && names_known_time && !lists.in(question, "search_private")) {
    return {false, "It is about a time before the model's knowledge cutoff."};
  }
  return {true, "The answer may depend on time."};
}

}  // namespace nowline::retrieval
