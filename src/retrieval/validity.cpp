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

// "This refund policy is effective": the document itself, and after it nothing but the predicate.
std::optional<bool> has_effect_after_subject(std::string_view lead) {
  constexpr std::size_t longest_name = 40;
  if (!take_word(lead, "own")) {
    return std::nullopt;
  }
  for (std::size_t at = 0; at < std::min(lead.size(), longest_name); ++at) {
    std::string_view rest = lead.substr(at);
    if (at > 0 && text::is_letter(lead[at - 1])) {
      continue;
    }
    if (take_word(rest, "kinds")) {
      // "Terms of use", "terms and conditions".
      bool has_effect = take_predicate(rest);
      has_effect = !has_effect && take_word(rest, "kinds") ? take_predicate(rest) : has_effect;
      return rest.empty() ? std::optional(has_effect) : std::nullopt;
    }
  }
  return std::nullopt;
}

// Without the number of its article: "Section 4", 第十条.
std::string_view opening_of(std::string_view lead) {
  lead = without_signs(lead);
  for (bool goes_on = true; goes_on;) {
    goes_on = take_word(lead, "numbering");
  }
  return lead;
}

std::optional<DateRange> validity_in_sentence(std::string_view sentence, const TimeContext& context,
                                              const Policy& policy) {
  std::vector<Mention> dates = scan(sentence, context, policy);
  std::erase_if(dates, [](const Mention& one) { return !one.reading || one.relative; });
  if (dates.empty() || !dates.front().reading.value().range.start ||
      dates.front().reading->grain > Grain::day) {
    return std::nullopt;
  }
  const Mention& first = dates.front();
  const std::string before = text::folded(sentence.substr(0, first.bytes.begin));
  const std::string after = text::folded(sentence.substr(first.bytes.end));
  std::string_view lead = opening_of(before);
  std::string_view rest = without_signs(after);
  const bool has_effect_after = take_predicate(rest);

  // With no subject, it has to be all that its sentence says.
  const std::optional<bool> of_itself = has_effect_after_subject(lead);
  const bool has_effect_before = of_itself ? *of_itself : take_predicate(lead);
  const bool is_bare = lead.empty() && (rest.empty() || text::length(rest) == 1);
  if ((!has_effect_before && !has_effect_after) || (!of_itself && !is_bare)) {
    return std::nullopt;
  }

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
  for (const std::string_view sentence : text::sentences_of(ends)) {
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
  return stated;
}

}  // namespace nowline::retrieval
