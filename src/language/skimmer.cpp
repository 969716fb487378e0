#include "language/skimmer.hpp"

#include <algorithm>

#include "text/text.hpp"

namespace nowline {

std::vector<Mention> Skimmer::scan(std::string_view text, const TimeContext& context,
                                   const Policy& policy) {
  const std::size_t allowed = reach_in(text);
  pass_over(text);
  if (text.size() <= allowed) {
    return nowline::scan(text, context, policy);
  }

  // An expression near a cut may be a fragment.
  constexpr std::size_t margin = 256;
  const std::string_view head = text::prefix(text, allowed / 2);
  std::vector<Mention> mentions = nowline::scan(head, context, policy);
  std::erase_if(mentions,
                [head](const Mention& one) { return one.bytes.end + margin > head.size(); });

  const std::string_view tail = text::suffix(text, allowed / 2);
  const std::size_t bytes = text.size() - tail.size();
  const std::size_t code_points = text::length(text.substr(0, bytes));
  for (Mention& mention : nowline::scan(tail, context, policy)) {
    if (mention.bytes.begin >= margin) {
      mention.bytes = {mention.bytes.begin + bytes, mention.bytes.end + bytes};
      mention.span = {mention.span.begin + code_points, mention.span.end + code_points};
      mentions.push_back(std::move(mention));
    }
  }
  return mentions;
}

}  // namespace nowline
