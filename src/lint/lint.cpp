#include "lint/lint.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "check/claims.hpp"
#include "check/prompt_time.hpp"
#include "check/stated.hpp"
#include "discourse/reader.hpp"
#include "language/language.hpp"
#include "lint/words.hpp"
#include "prompt/placeholders.hpp"
#include "text/sentences.hpp"
#include "text/text.hpp"

namespace nowline::lint {
namespace {

using namespace check;

struct Flaw {
  std::string_view code;
  std::string_view message;
  std::string_view fix;
};

constexpr Flaw clock_time{"clock_time",
                          "A time of day in the system prompt defeats the prompt cache.",
                          "Put the time at the end of the user's turn, as the gateway does."};
constexpr Flaw time_variable{
    "time_variable",
    "This variable changes the system prompt on every request, which defeats the prompt cache.",
    "Move it to the end of the user's turn, or cut it to the UTC date in the first line."};
constexpr Flaw hard_coded_today{"hard_coded_today",
                                "A today that is written into the prompt goes stale at midnight.",
                                "Remove it, and give the date with each turn."};
constexpr Flaw date_not_first{"date_not_first",
                              "Models make the best use of a date that is in the first line.",
                              "Move it there, as an ISO 8601 UTC date, or to the user's turn."};
constexpr Flaw vague_word{"vague_word", "This word has no window, so the model will guess one.",
                          R"(Define it, as in: "recent" means the past 30 days.)"};
constexpr Flaw no_date{"no_date", "The prompt uses a relative time but gives no date to go by.",
                       "Give the date with each turn, or pass --gateway if nowline does."};

bool is_vague(const Mention& mention) {
  return mention.reading && mention.used("vague_window");
}

class Linter {
 public:
  Linter(std::string_view text, const TimeContext& context, const Policy& policy,
         LintOptions options)
      : text_(text),
        context_(context),
        policy_(policy),
        options_(options),
        mentions_(scan(text, context, policy)),
        placeholders_(prompt::placeholders_in(text)) {
    read_roles();
    std::erase_if(mentions_, [this](const Mention& mention) { return is_in_placeholder(mention); });
    claims_ = claims_of_now(text, mentions_, context);
  }

  std::vector<LintFinding> run() {
    findings_ = changed_turns_in(text_, context_, policy_, options_);
    check_placeholders();
    check_literals();
    if (!options_.gateway) {
      read_frames();
      check_vague_words();
      check_relative_words();
    }

    std::ranges::stable_sort(findings_, {},
                             [](const LintFinding& finding) { return finding.bytes.begin; });
    Span counted;  // A byte, and the code points before it.
    for (LintFinding& finding : findings_) {
      counted = {finding.bytes.begin,
                 counted.end + text::length(text_.substr(counted.begin,
                                                         finding.bytes.begin - counted.begin))};
      finding.span = {counted.end, counted.end + text::length(finding.text)};
    }
    return std::move(findings_);
  }

 private:
  void read_roles() {
    for (const std::string_view line : text::split(text_, '\n')) {
      const std::size_t begin = std::min(line.find_first_not_of("#[<|- "), line.size());
      const std::string role =
          text::lower(line.substr(begin, line.find_last_not_of(":]>| ") + 1 - begin).substr(0, 20));
      const auto position = static_cast<std::size_t>(line.end() - text_.begin());
      if (role == "system" || role == "role: system" || role == "user" || role == "role: user") {
        in_system_from_[position] = role.ends_with("system");
        first_line_ = role.ends_with("system") ? 0 : first_line_;
      } else if (first_line_ == 0) {
        first_line_ = position;
      }
    }
  }

  bool in_system(Span bytes) const {
    return std::prev(in_system_from_.upper_bound(bytes.begin))->second;
  }

  bool is_in_placeholder(const Mention& mention) const {
    const auto next =
        std::ranges::upper_bound(placeholders_, mention.bytes.begin, {},
                                 [](const prompt::Placeholder& one) { return one.bytes.end; });
    return next != placeholders_.end() && next->bytes.begin < mention.bytes.end;
  }

  // A variable's braces would pass for code, and "act as a clerk" would make all the rest fiction.
  void read_frames() {
    std::string prose(text_);
    for (const prompt::Placeholder& one : placeholders_) {
      std::fill_n(&prose[one.bytes.begin], one.bytes.end - one.bytes.begin, 'x');
    }
    if (!discourse::gist_of(prose).cues.has(discourse::Cue::supposes)) {
      facts_ = discourse::read(prose, context_, policy_).facts;
    }
  }

  // Not so the words of code, of a name, or of a text to work on.
  bool is_meant(const Mention& mention) const {
    const auto fact = std::ranges::upper_bound(
        facts_, mention.bytes.begin, {}, [](const discourse::Fact& one) { return one.bytes.end; });
    if (fact == facts_.end() || fact->bytes.begin >= mention.bytes.end) {
      return true;
    }
    return fact->frame != discourse::Frame::inert;
  }

  void report(const Flaw& fault, Span bytes) {
    findings_.push_back({.code = fault.code,
                         .text = std::string(text_.substr(bytes.begin, bytes.end - bytes.begin)),
                         .bytes = bytes,
                         .message = std::string(fault.message),
                         .fix = fault.fix});
  }

  void check_placeholders() {
    for (const auto& [bytes, value] : placeholders_) {
      if (value == prompt::ClockValue::time && in_system(bytes)) {
        report(time_variable, bytes);
      } else if (value == prompt::ClockValue::date && in_system(bytes) &&
                 bytes.begin > first_line_) {
        report(date_not_first, bytes);
      }
    }
  }

  void check_literals() {
    for (const Span bytes :
         time_in_prompt(text_, mentions_, context_, policy_, text_.size()).clock_bytes) {
      if (in_system(bytes)) {
        report(clock_time, bytes);
      }
    }

    const std::string utc_date = Zone::utc().at(context_.as_of()).date.iso();
    for (const Claim& claim : claims_) {
      const Span bytes = claim.stated->bytes;
      const bool misplaced = in_system(bytes) && bytes.begin > first_line_;
      // A rendered prompt may hold the real date: in a user's turn, or in ISO form at the start.
      const bool fresh = in_system(bytes) ? !misplaced && claim.stated->text.starts_with(utc_date)
                                          : claim.is_true();
      if (!fresh && !claim.stated->used("implied_day")) {
        report(hard_coded_today, bytes);
      }
      if (misplaced && states_a_date(*claim.stated)) {
        report(date_not_first, bytes);
      }
    }
  }

  // A word counts as defined, with all that mean the same, where a length of time follows it.
  void check_vague_words() {
    std::set<std::pair<std::optional<Date>, std::optional<Date>>> settled;
    for (std::size_t index = 0; index + 1 < mentions_.size(); ++index) {
      const Mention& word = mentions_[index];
      const Mention& next = mentions_[index + 1];
      const bool is_length = next.kind == Kind::duration || (next.reading && !is_vague(next));
      if (is_vague(word) && is_length &&
          text_.begin() + next.bytes.begin <
              text::sentence_around(text_, word.bytes.begin, word.bytes.end).end()) {
        settled.emplace(word.reading->range.start, word.reading->range.end);
      }
    }
    for (const Mention& word : mentions_) {
      if (is_vague(word) && !word.reading->range.is_one_day() && is_meant(word) &&
          settled.emplace(word.reading->range.start, word.reading->range.end).second) {
        report(vague_word, word.bytes);
      }
    }
  }

  void check_relative_words() {
    const auto holds_date = [](const prompt::Placeholder& one) {
      return one.value != prompt::ClockValue::none;
    };
    if (!claims_.empty() || std::ranges::any_of(placeholders_, holds_date) ||
        words().in(text_, "gives_date")) {
      return;
    }
    const auto first = std::ranges::find_if(mentions_, [this](const Mention& mention) {
      const bool defines = &mention != mentions_.data() && is_vague((&mention)[-1]);
      return mention.reading && mention.relative && !defines &&
             mention.reading->grain >= Grain::day && !is_vague(mention) && !lacks_year(mention) &&
             is_meant(mention) &&
             !Language::all_lists().in(
                 text::clause_around(text_, mention.bytes.begin, mention.bytes.end), "lint_greets");
    });
    if (first != mentions_.end()) {
      report(no_date, first->bytes);
    }
  }

  std::string_view text_;
  const TimeContext& context_;
  const Policy& policy_;
  LintOptions options_;
  std::vector<Mention> mentions_;
  std::vector<prompt::Placeholder> placeholders_;
  std::vector<discourse::Fact> facts_;
  std::vector<Claim> claims_;
  std::map<std::size_t, bool> in_system_from_ = {{0, !options_.user_turn}};
  /// Where the system prompt's first line ends.
  std::size_t first_line_ = 0;
  std::vector<LintFinding> findings_;
};

}  // namespace

std::vector<LintFinding> findings_in(std::string_view text, const TimeContext& context,
                                     const Policy& policy, LintOptions options) {
  return Linter(text, context, policy, options).run();
}

bool has_guard(std::string_view text) {
  return Language::all_lists().in(text, "lint_guards");
}

}  // namespace nowline::lint
