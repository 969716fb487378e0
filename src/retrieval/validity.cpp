#include "retrieval/validity.hpp"

#include <algorithm>

#include "language/language.hpp"
#include "text/sentences.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {
namespace {

const std::vector<std::string>& validity_words(std::string_view kind) {
  return Language::all_lists().of(std::string("validity_").append(kind));
}

std::string_view without_signs(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\n*_#>-,:.)0123456789"), text.size()));
}

// Takes the longest listed word off the front.
bool take_word(std::string_view& rest, std::string_view kind) {
  std::size_t longest = 0;
  for (const std::string& word : validity_words(kind)) {
    const bool is_whole =
        rest.starts_with(word) && !(text::is_letter(word.back()) && rest.size() > word.size() &&
                                    text::is_letter(rest[word.size()]));
    longest = is_whole ? std::max(longest, word.size()) : longest;
  }
  rest = longest == 0 ? rest : without_signs(rest.substr(longest));
  return longest > 0;
}

// Takes all the words of effect and the links off the front. Gives whether any was of effect.
bool take_predicate(std::string_view& rest) {
  bool has_effect = false;
  for (bool goes_on = true; goes_on;) {
    const bool is_effect = take_word(rest, "effect");
    has_effect = has_effect || is_effect;
    goes_on = is_effect || take_word(rest, "links");
  }
  return has_effect;
}

// "This refund policy", "these terms of use": takes the document's name for itself off the front.
bool take_subject(std::string_view& lead) {
  constexpr std::size_t longest_name = 40;
  std::string_view name = lead;
  if (!take_word(name, "own")) {
    return false;
  }
  for (std::size_t at = 0; at < std::min(name.size(), longest_name); ++at) {
    std::string_view rest = name.substr(at);
    if ((at == 0 || !text::is_letter(name[at - 1])) && take_word(rest, "kinds")) {
      do {
        lead = rest;
        take_word(rest, "name_links");
      } while (take_word(rest, "kinds"));
      return true;
    }
  }
  return false;
}

// Whether it is nothing but a predicate, and if so, whether that is one of effect.
std::optional<bool> as_predicate(std::string_view words) {
  const bool has_effect = take_predicate(words);
  return words.empty() ? std::optional(has_effect) : std::nullopt;
}

// The same of the words between the subject and the date. They may hold other predicates of that
// subject first: "may be cited as the Waste Rules and come into force on", 经校务会通过，自.
std::optional<bool> as_last_predicate(std::string_view words) {
  std::optional<bool> last = as_predicate(words);
  for (std::size_t at = 0; !last && at < words.size(); ++at) {
    std::string_view rest = words.substr(at);
    if (at > 0 && text::is_letter(words[at - 1]) && text::is_letter(words[at])) {
      continue;
    }
    if (take_word(rest, "others")) {
      return std::nullopt;
    }
    last = take_word(rest, "joins") ? as_predicate(rest) : std::nullopt;
  }
  return last;
}

// Without the number of its article: "Section 4", 第十条.
std::string_view opening_of(std::string_view lead) {
  lead = without_signs(lead);
  for (bool goes_on = true; goes_on;) {
    goes_on = take_word(lead, "numbering");
  }
  return lead;
}

bool says_of_itself(std::string_view sentence, Span date) {
  const std::string before = text::folded(sentence.substr(0, date.begin));
  const std::string after = text::folded(sentence.substr(date.end));
  std::string_view lead = opening_of(before);
  std::string_view rest = without_signs(after);
  // "Effective 1 April" is one expression.
  const std::string expression = text::folded(sentence.substr(date.begin, date.end - date.begin));
  std::string_view within = expression;
  const bool has_effect_later = take_predicate(rest) || take_predicate(within);

  std::optional<bool> has_effect_before;
  if (take_subject(lead)) {
    has_effect_before = as_last_predicate(lead);
  } else if (rest.empty() || text::length(rest) == 1 || take_subject(rest)) {
    // With no subject before it, it is all that its sentence says, or the subject follows.
    has_effect_before = as_predicate(lead);
  }
  // An order that promulgates a text names it by its title: 《…》现予公布，自.
  for (const std::string& word : validity_words("hereby")) {
    if (const std::size_t at = before.find(word); !has_effect_before && at != before.npos) {
      has_effect_before = as_last_predicate(std::string_view(before).substr(at + word.size()));
    }
  }
  return has_effect_before && (*has_effect_before || has_effect_later);
}

// Its "this agreement" is one that it has just spoken of.
bool is_report(std::string_view sentence) {
  const std::string folded = text::folded(sentence);
  std::string_view opening = opening_of(folded);
  return Language::all_lists().in(sentence, "validity_attributions") ||
         (take_word(opening, "own") && !take_word(opening, "kinds") &&
          take_word(opening, "commentaries"));
}

std::optional<DateRange> validity_in_sentence(std::string_view sentence, const TimeContext& context,
                                              const Policy& policy) {
  std::vector<Mention> dates = scan(sentence, context, policy);
  std::erase_if(dates, [](const Mention& one) { return !one.reading || one.relative; });
  dates.erase(dates.begin(), std::ranges::find_if(dates, [sentence](const Mention& one) {
                return one.reading->range.start && one.reading->grain <= Grain::day &&
                       says_of_itself(sentence, one.bytes);
              }));
  if (dates.empty()) {
    return std::nullopt;
  }

  const Mention& first = dates.front();
  const DateRange& own = first.reading->range;
  DateRange days{own.start, own.is_one_day() ? std::nullopt : own.end};
  // "…, and is valid until 31 December", …，有效期至12月31日.
  if (!days.end && dates.size() > 1) {
    const std::string between =
        text::folded(sentence.substr(first.bytes.end, dates[1].bytes.end - first.bytes.end));
    const auto& labels = Language::all_lists().of("page_expiry_labels");
    const bool names_end = std::ranges::any_of(
        labels, [&between](const std::string& one) { return text::holds(between, one); });
    constexpr std::size_t longest_link = 32;
    const auto end = dates[1].reading.value().range.end;
    days.end = names_end && dates[1].bytes.begin - first.bytes.end <= longest_link &&
                       end > days.start && !Language::all_lists().in(between, "validity_others")
                   ? end
                   : std::nullopt;
  }
  return days;
}

}  // namespace

std::optional<DateRange> validity_stated_in(std::string_view text, const TimeContext& context,
                                            const Policy& policy) {
  // It is said at the beginning or among the last provisions.
  constexpr std::size_t reach = 16'384;
  constexpr std::size_t longest_sentence = 600;
  const std::string ends =
      text.size() <= 2 * reach
          ? std::string(text)
          : std::string(text::prefix(text, reach)).append("\n\n").append(text::suffix(text, reach));
  std::optional<DateRange> stated;
  const auto sentences = text::sentences_of(ends);
  for (const std::string_view sentence : sentences) {
    const bool may_say = sentence.size() <= longest_sentence &&
                         Language::all_lists().in(sentence, "validity_effect");
    if (const auto own =
            may_say ? validity_in_sentence(text::trim(sentence), context, policy) : std::nullopt) {
      if (stated && stated->start != own->start) {
        return std::nullopt;
      }
      stated = stated && stated->end ? stated : own;
    }
  }
  return stated && std::ranges::none_of(sentences, is_report) ? stated : std::nullopt;
}

}  // namespace nowline::retrieval
