#include "discourse/reader.hpp"

#include <algorithm>
#include <array>

#include "discourse/message.hpp"
#include "discourse/stamps.hpp"
#include "discourse/summary.hpp"
#include "discourse/sums.hpp"
#include "language/skimmer.hpp"
#include "text/text.hpp"

namespace nowline::discourse {
namespace {

constexpr std::size_t reach_of_earlier = 4096;

std::string ends_of(std::string_view text, std::size_t reach) {
  return text.size() <= reach ? std::string(text)
                              : std::string(text::prefix(text, reach / 2)) + '\n' +
                                    std::string(text::suffix(text, reach / 2));
}

void set_spans(std::span<Fact> facts, std::string_view text) {
  std::size_t byte = 0;
  std::size_t code_point = 0;
  const auto code_point_at = [&](std::size_t target) {
    code_point += text::length(text.substr(byte, target - std::min(byte, target)));
    byte = std::max(byte, target);
    return code_point;
  };
  for (Fact& fact : facts) {
    fact.span = {code_point_at(fact.bytes.begin), code_point_at(fact.bytes.end)};
  }
}

/// What a message says at any time and in any zone.
struct MessageGist {
  History::Said said;
  const Language* language = nullptr;
};

template <class Parse>
std::shared_ptr<const MessageGist> gist_in(const Memo& memo, Speaker speaker, std::string_view text,
                                           const Language* expected, const Parse& parse) {
  return memo.of(
      {"gist", text, speaker == Speaker::user ? "user" : "",
       expected != nullptr ? expected->tag : ""},
      [&] {
        const Prose& prose = parse();
        MessageGist gist{summary_of(prose, speaker), &prose.language()};
        gist.said.requests = speaker == Speaker::user ? requests_in(prose) : std::vector<Request>();
        return gist;
      },
      [](const MessageGist& made) { return made.said.requests.size() * 4 * sizeof(Request); });
}

// A message of no known time is read against now, so from there on nothing can be kept.
Reader reader_after(const Before& dialogue, const TimeContext& context, const Policy& policy,
                    const Memo& memo, Parses* parses) {
  std::vector<Digest> keys = {
      memo.key({"dialogue", context.zone().name(), dialogue.is_partial ? "partial" : ""})};
  for (auto message = dialogue.messages.begin();
       memo && message != dialogue.messages.end() && message->at; ++message) {
    const std::array<std::int64_t, 2> facts = {static_cast<std::int64_t>(message->speaker),
                                               message->at.value().time_since_epoch().count()};
    keys.push_back(Digest::of(
        {{reinterpret_cast<const char*>(facts.data()), sizeof facts}, message->text}, keys.back()));
  }

  Reader reader(context, policy,
                {.is_partial = dialogue.is_partial, .parses = parses, .memo = memo});
  std::size_t known = keys.size() - 1;
  for (; known > 0; --known) {
    if (const auto progress = memo.find<Reader::Progress>(keys[known])) {
      reader.go_on_from(*progress);
      break;
    }
  }
  for (std::size_t count = known; count < dialogue.messages.size();) {
    const auto& [speaker, text, at] = dialogue.messages[count];
    reader.read(speaker, text, at);
    if (++count == keys.size() - 1) {
      const History& history = reader.progress().history;
      memo.keep(keys[count], std::make_shared<const Reader::Progress>(reader.progress()),
                2 * (history.facts().size() * sizeof(Fact) + count * sizeof(History::Said)),
                keys[known]);
    }
  }
  return reader;
}

}  // namespace

std::span<const Fact> Reader::read(Speaker speaker, std::string_view text,
                                   std::optional<Instant> at) {
  text::require_readable(text);
  auto& [history, language, last_speaker, sums] = progress_;
  std::vector<Fact>& facts = history.facts();
  const std::size_t first = facts.size();
  History::Said said{speaker};
  if (speaker == Speaker::tool) {
    std::ranges::move(stamps_in(text, context_, policy_), std::back_inserter(facts));
  } else {
    const Circumstances circumstances{{at.value_or(context_.as_of()), context_.zone()},
                                      policy_,
                                      at.has_value(),
                                      options_.is_cautious,
                                      speaker};
    const std::string plain = speaker == Speaker::user ? "" : without_emphasis(text);
    const auto parsed =
        Parses::of(options_.parses, plain.empty() ? text : plain, policy_, language);
    const Prose& prose = *parsed;
    said = gist_of(speaker, prose.text(), &prose);
    std::vector<Found> found = facts_in(prose, history, circumstances);
    if (speaker == Speaker::user) {
      for (Found& one : found) {
        const auto after =
            std::ranges::upper_bound(said.requests, one.fact.bytes.begin, {}, &Request::byte);
        one.fact.request = static_cast<std::size_t>(after - said.requests.begin()) - 1;
      }
      // Messages in a row are one turn.
      constexpr std::size_t most_sums = 6;
      sums.resize(last_speaker == Speaker::user ? std::min(sums.size(), most_sums) : 0);
      std::ranges::move(sums_in(prose, found, history, circumstances), std::back_inserter(sums));
      said.asks_time = std::ranges::any_of(sums, [](const Sum& sum) {
        return std::holds_alternative<Clocks>(sum) && std::get<Clocks>(sum).is_now;
      });
      if (said.accepts && found.empty()) {
        const Fact* offer = history.accept_offer();
        if (offer != nullptr && offer->relative && !offer->omission) {
          sums.emplace_back(Agreed{offer->words, offer->reading.value()});
        }
      }
    }
    std::ranges::transform(found, std::back_inserter(facts),
                           [](Found& one) { return std::move(one.fact); });
  }

  const std::span own = std::span(facts).subspan(first);
  for (Fact& fact : own) {
    fact.message = history.size();
  }
  set_spans(own, text);
  said.end = facts.size();
  history.add(std::move(said));
  last_speaker = speaker;
  return own;
}

// With no `prose`, it is parsed if need be.
History::Said Reader::gist_of(Speaker speaker, std::string_view text, const Prose* prose) {
  const Language*& language = progress_.language;
  std::shared_ptr<const Prose> own;
  const auto gist = gist_in(options_.memo, speaker, text, language, [&]() -> const Prose& {
    return prose != nullptr ? *prose
                            : *(own = Parses::of(options_.parses, text, policy_, language));
  });
  language = gist->language->reads_english() ? language : gist->language;
  return gist->said;
}

void Reader::skim(Speaker speaker, std::string_view text) {
  progress_.history.add(speaker == Speaker::user
                            ? gist_of(speaker, text, nullptr)
                            : gist_of(speaker, without_emphasis(text), nullptr));
  progress_.last_speaker = speaker;
}

void keep_gist_of_answer(const Prose& prose, const Memo& memo) {
  if (memo && prose.text().size() <= reach_of_earlier) {
    gist_in(memo, Speaker::assistant, prose.text(), nullptr,
            [&prose]() -> const Prose& { return prose; });
  }
}

// A star between two spaces is a bullet or a sign.
std::string without_emphasis(std::string_view text) {
  std::string plain(text);
  for (std::size_t star = text.find('*'); star != text.npos; star = text.find('*', star + 1)) {
    const bool stands_alone = (star == 0 || text[star - 1] == ' ' || text[star - 1] == '\n') &&
                              text.substr(star + 1).starts_with(' ');
    plain[star] = stands_alone ? '*' : ' ';
  }
  return plain;
}

Understanding read(std::string_view text, const TimeContext& context, const Policy& policy) {
  Reader reader(context, policy);
  reader.read(Speaker::user, text, context.as_of());
  return reader.take();
}

Understanding read_all(const Before& dialogue, const TimeContext& context, const Policy& policy,
                       const Memo& memo, Parses* parses) {
  return reader_after(dialogue, context, policy, memo, parses).take();
}

std::string shortened(std::string_view text, bool is_newest) {
  return ends_of(text, is_newest ? Skimmer::usual_reach : reach_of_earlier);
}

Reader Newest::after_earlier(const TimeContext& context) {
  if (depth_ == History::Depth::facts) {
    return reader_after(earlier_, context, policy_, memo_, &parses_);
  }
  Reader reader(context, policy_,
                {.is_partial = earlier_.is_partial, .parses = &parses_, .memo = memo_});
  if (skimmed_) {
    reader.go_on_from(*skimmed_);
  } else if (depth_ == History::Depth::gist) {
    const std::size_t count = std::min(earlier_.messages.size(), reach_in_messages);
    for (const auto& message : std::span(earlier_.messages).last(count)) {
      reader.skim(message.speaker, message.text);
    }
    skimmed_ = reader.progress();
  }
  return reader;
}

Understanding Newest::read(const TimeContext& context) {
  const std::string_view text = text_;
  const std::string ends = shortened(text, true);
  // Each try reads as much of the earlier messages as the one before it asked for.
  Understanding read;
  for (bool is_enough = false; !is_enough;) {
    Reader reader = after_earlier(context);
    reader.read(Speaker::user, ends, context.as_of());
    const History::Depth wanted = reader.looked_back();
    read = reader.take();
    if (wanted > depth_ && depth_ == History::Depth::nothing) {
      earlier_ = before_();
    }
    is_enough = wanted <= depth_ || (earlier_.messages.empty() && !earlier_.is_partial);
    depth_ = std::max(depth_, wanted);
  }
  std::erase_if(read.facts,
                [&read](const Fact& fact) { return fact.message + 1 < read.said.size(); });

  if (ends.size() != text.size()) {
    // An expression near the cut may be a fragment.
    constexpr std::size_t margin = 256;
    const std::size_t cut = ends.size() / 2;
    std::erase_if(read.facts, [cut](const Fact& fact) {
      return fact.bytes.end + margin > cut && fact.bytes.begin < cut + margin;
    });
    for (Fact& fact : read.facts) {
      const std::size_t skipped = fact.bytes.begin > cut ? text.size() - ends.size() : 0;
      fact.bytes = {fact.bytes.begin + skipped, fact.bytes.end + skipped};
    }
    set_spans(read.facts, text);
  }
  for (Fact& fact : read.facts) {
    fact.source.reset();
  }
  return read;
}

}  // namespace nowline::discourse
