#include <fmt/format.h>
#include <pthread.h>

#include "generators.hpp"
#include "nowline/language.hpp"
#include "testing.hpp"

namespace nowline {
namespace {

using Words = std::vector<std::string>;

std::string any_phrase() {
  const int count = any_between(2, 40);
  const auto unit = any_of(Words{"day", "week", "month", "quarter", "year"});
  const auto period = any_of(Words{"this ", "last ", "next "}) +
                      any_of(Words{"week", "weekend", "month", "quarter", "year"});
  const auto chinese_unit = any_of(Words{"天", "周", "个月", "年"});
  const auto chinese_period =
      any_of(Words{"本", "上", "下", "上上", "下下下"}) + any_of(Words{"周", "月"});

  return any_of(Words{
      any_of(Words{"today", "yesterday", "tomorrow", "recently", "大后天", "前天", "年初至今"}),
      period, "the end of " + period, "next " + any_of(Words{"Monday", "Friday", "Sunday"}),
      fmt::format("{} {}s ago", count, unit), fmt::format("in {} {}s", count, unit),
      fmt::format("past {} {}s", count, unit), fmt::format("in {} hours", count),
      fmt::format("from {} days ago to tomorrow", count), "tomorrow afternoon", chinese_period,
      fmt::format("{}{}前", count, chinese_unit), fmt::format("近{}{}", count, chinese_unit),
      fmt::format("未来{}{}", count, chinese_unit),
      "下个月" + any_of(Words{"上旬", "中旬", "下旬", "底"})});
}

RC_GTEST_PROP(Reading, IsOrderedAndItsInstantsMatchItsDates, ()) {
  const TimeContext context = any_context();
  const std::string phrase = any_phrase();
  RC_LOG() << phrase << " at " << context.local().iso() << ' ' << context.zone().name();
  const Resolution resolution = resolve(phrase, context);
  RC_ASSERT(resolution.reading.has_value() || !resolution.candidates.empty());

  const Reading reading = resolution.reading ? *resolution.reading : resolution.candidates.front();
  const Instant from = reading.instants.from.value();
  const Instant until = reading.instants.until.value();
  const auto date_at = [&](Instant instant) { return context.zone().at(instant).date; };
  constexpr std::chrono::milliseconds tick{1};

  RC_ASSERT(reading.range.start.value() <= reading.range.end.value());
  RC_ASSERT(from < until);
  RC_ASSERT(date_at(from) == reading.range.start.value());
  RC_ASSERT(date_at(until - tick) == reading.range.end.value());
  if (reading.grain >= Grain::day) {
    RC_ASSERT(date_at(from - tick) < reading.range.start.value());
    RC_ASSERT(date_at(until) > reading.range.end.value());
  }
}

RC_GTEST_PROP(Scan, AgreesWithResolve, ()) {
  const TimeContext context = any_context();
  const std::string phrase = any_phrase();
  const auto before = any_of(Words{"", "Note: ", "😀 ", "请看："});
  const std::string text = before + phrase + any_of(Words{"", ".", "? Thanks!", "，谢谢"});
  RC_LOG() << text;

  const std::vector<Mention> mentions = scan(text, context);
  const Resolution whole = resolve(phrase, context);

  RC_ASSERT(mentions.size() == 1U);
  RC_ASSERT(mentions[0].reading == whole.reading);
  RC_ASSERT(mentions[0].candidates == whole.candidates);
  RC_ASSERT(mentions[0].bytes.end == before.size() + phrase.size());
}

// Words that no lexicon has, in places where a word changes which time is meant.
RC_GTEST_PROP(Scan, NeverResolvesAFragment, ()) {
  const TimeContext context = any_context();
  const std::string unknown =
      any_of(Words{"zor", "quib", "fen", "blan"}) + any_of(Words{"ding", "ary", "ish", "ular"});
  const std::string year =
      any_of(Words{"last year", "next year", std::to_string(any_between(1990, 2040))});
  const std::string day = any_of(Words{"March 5", "the first Monday", "June"});
  const std::string unit = any_of(Words{"day", "week", "weeks", "month", "Friday"});
  const auto [text, known] = any_of(std::vector<std::pair<std::string, std::string>>{
      {fmt::format("the {} {} of {}", unknown, unit, year), year},
      {fmt::format("{} of the {} year", day, unknown), day},
      {fmt::format("{} days before the {} of {}", any_between(2, 9), unknown, "the king"), "days"},
      {fmt::format("the Friday after the {}", unknown), "Friday"},
      {fmt::format("day {} of {}", any_between(32, 365), year), year},
      {fmt::format("{} {}", any_of(Words{"Ramadan", "Diwali", "Passover"}), year), year},
      {fmt::format("{}年{}", any_between(1990, 2040), any_of(Words{"斋月", "开斋节"})), "年"},
      {any_of(Words{"发布", "验收", "开学"}) + "后的第一个周五", "周五"}});
  RC_LOG() << text;

  RC_ASSERT(resolve(text, context).status != Status::resolved);
  const std::size_t inside = text.find(known);
  for (const Mention& mention : scan(text, context)) {
    const bool holds_it = mention.bytes.begin <= inside && inside < mention.bytes.end;
    RC_ASSERT(!holds_it || (!mention.reading && mention.candidates.empty()));
  }
}

RC_GTEST_PROP(Date, ReadsBackAsItWasWritten, ()) {
  const Date date = any_date(1000, 9999);
  const int year = date.year();
  const int month = date.month();
  const int day = date.day();
  const std::string name =
      Words{"January", "February", "March",     "April",   "May",      "June",
            "July",    "August",   "September", "October", "November", "December"}[month - 1];
  const auto text =
      any_of(Words{date.iso(), fmt::format("{}/{}/{}", year, month, day),
                   fmt::format("{} {}, {}", name, day, year),
                   fmt::format("{} {} {}", day, name.substr(0, 3), year),
                   fmt::format("{}, {} {}, {}", name_of(date.weekday()), name, day, year),
                   fmt::format("{}年{}月{}日", year, month, day)});
  RC_LOG() << text;

  RC_ASSERT(resolve(text, any_context()).reading.value().range == (DateRange{date, date}));
}

RC_GTEST_PROP(Anchor, AddsNothingTheSecondTime, ()) {
  const std::string once = anchor("We met " + any_phrase() + ". 好的", any_context()).text;

  RC_ASSERT(anchor(once, any_context()).text == once);
}

// Runs a step on a stack that any recursion over the input's length would overflow.
void on_a_small_stack(std::function<void()> step) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{512} << 10U);
  pthread_t thread{};
  const auto run = [](void* given) -> void* {
    (*static_cast<std::function<void()>*>(given))();
    return nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &attributes, run, &step), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST(Scan, OneWordRepeatedNeedsNoDeepStack) {
  for (const char* word :
       {"上", "大", "1", "next ", "the day after ", "end of ", "(", "一", "1-"}) {
    std::string text;
    for (int count = 0; count < 100'000; ++count) {
      text += word;
    }
    text += "\n\nSee you on 2026-03-23.";

    on_a_small_stack([&] {
      const TimeContext context = at("2026-03-25T10:00:00Z");
      EXPECT_EQ(scan(text, context).back().text, "2026-03-23") << word;
      EXPECT_NE(resolve(text, context).status, Status::resolved) << word;
    });
  }
}

TEST(Scan, TextThatIsNotUtf8IsRefusedByName) {
  EXPECT_THAT(refusal_of([] { scan("today \xC3\x28", at("2026-03-25T10:00:00Z")); }),
              testing::HasSubstr("UTF-8"));
}

}  // namespace
}  // namespace nowline
