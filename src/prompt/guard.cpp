#include "prompt/guard.hpp"

namespace nowline::prompt {

std::string guard(const Wording& wording, const Policy& policy, Notes notes,
                  std::optional<Date> knowledge_cutoff) {
  const VagueWindows& days = policy.vague;
  const std::string current =
      days.current == 1 ? wording.say("current_today") : wording.say("current_days", days.current);
  // Words with the same window share its definition.
  const auto windows = [&wording](std::string_view way, std::string_view first, int one,
                                  std::string_view second, int other) {
    const auto define = [&](const std::string& words, int count) {
      return wording.say(way, words, count);
    };
    return one == other ? define(wording.say(first) + '/' + wording.say(second), one)
                        : define(wording.say(first), one) + wording.say("comma") +
                              define(wording.say(second), other);
  };
  std::string text = wording.say(
      notes == Notes::clock ? "clock_guard" : "guard",
      fmt::arg("past", windows("past_window", "recent", days.recent, "latest", days.latest)),
      fmt::arg("current", current),
      fmt::arg("ahead", windows("next_window", "upcoming", days.upcoming, "soon", days.soon)),
      fmt::arg("week_start", wording.weekday(policy.week_start)));
  if (knowledge_cutoff) {
    // The last months before a cutoff are thin in training data, so the model knows them poorly.
    text += '\n' + wording.say("cutoff", knowledge_cutoff->plus_months(-2).iso().substr(0, 7));
  }
  return text;
}

std::string date_line(const Wording& wording, const TimeContext& context, bool permanent) {
  return wording.say(permanent ? "start_date_line" : "date_line",
                     Zone::utc().at(context.as_of()).date.iso());
}

}  // namespace nowline::prompt
