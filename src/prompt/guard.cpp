#include "prompt/guard.hpp"

namespace nowline::prompt {

std::string guard(const Wording& wording, const Policy& policy,
                  std::optional<Date> knowledge_cutoff) {
  const VagueWindows& days = policy.vague;
  const std::string current =
      days.current == 1 ? wording.say("current_today") : wording.say("current_days", days.current);
  std::string text = wording.say("guard", fmt::arg("recent", days.recent),
                                 fmt::arg("latest", days.latest), fmt::arg("current", current),
                                 fmt::arg("upcoming", days.upcoming), fmt::arg("soon", days.soon),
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
