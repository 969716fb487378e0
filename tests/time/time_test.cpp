#include "testing.hpp"

namespace nowline {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;

TEST(Clock, AManualOneMovesOnlyWhenMoved) {
  ManualClock clock(parse_instant("2026-03-22T23:58:00+08:00"));
  const Zone shanghai = Zone::parse("Asia/Shanghai");
  EXPECT_EQ(TimeContext(clock, shanghai).today().iso(), "2026-03-22");

  clock.advance(4min);

  EXPECT_EQ(TimeContext(clock, shanghai).local().iso(), "2026-03-23T00:02:00+08:00");
  EXPECT_EQ(FixedClock(clock.now()).now(), parse_instant("2026-03-22T16:02:00Z"));
}

TEST(Clock, TheSystemOneAgreesWithTheMachine) {
  const auto before =
      std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  const Instant read = SystemClock().now();

  EXPECT_LE(before, read);
  EXPECT_LE(read, std::chrono::system_clock::now());
}

TEST(Instant, EverySpellingOfOneIsTheSame) {
  for (const char* text : {"2026-03-22T16:30:00.000Z", "2026-03-22T16:30Z", "2026-03-22t16:30:00z",
                           "2026-03-23T00:30:00+08:00", "2026-03-22 12:30:00-04:00"}) {
    EXPECT_EQ(parse_instant(text).time_since_epoch(), 1774197000s) << text;
    EXPECT_EQ(format_instant(parse_instant(text)), "2026-03-22T16:30:00.000Z") << text;
  }
}

TEST(Instant, WhatNamesNoInstantIsRefusedWithAnExample) {
  for (const char* text : {"", "now", "2026-03-22", "2026-03-22T16:30:00", "2026-02-30T00:00:00Z",
                           "2026-03-22T25:00:00Z", "infinite-future"}) {
    EXPECT_THAT(refusal_of([&] { parse_instant(text); }), testing::ContainsRegex("T[0-9:]+"))
        << text;
  }
}

TEST(Date, AShortMonthEndsAMonthsStep) {
  EXPECT_EQ(Date::parse("2026-01-31").plus_months(1), Date::parse("2026-02-28"));
  EXPECT_EQ(Date::parse("2028-01-31").plus_months(1), Date::parse("2028-02-29"));
  EXPECT_EQ(Date::parse("2028-02-29").plus_months(-12), Date::parse("2027-02-28"));
  EXPECT_FALSE(Date::find(2100, 2, 29));
  EXPECT_TRUE(Date::find(2000, 2, 29));
}

TEST(Zone, IsNamedInAnyCaseOrByItsOffset) {
  const Instant instant = parse_instant("2026-03-22T16:30:00Z");
  const std::vector<std::pair<std::string, std::string>> rows = {
      {"asia/shanghai", "2026-03-23T00:30:00+08:00"},
      {"AMERICA/NEW_YORK", "2026-03-22T12:30:00-04:00"},
      {"+08:00", "2026-03-23T00:30:00+08:00"},
      {"UTC+8", "2026-03-23T00:30:00+08:00"},
      {"gmt-3:30", "2026-03-22T13:00:00-03:30"},
      {"utc", "2026-03-22T16:30:00+00:00"}};

  for (const auto& [name, local] : rows) {
    EXPECT_EQ(Zone::parse(name).at(instant).iso(), local) << name;
  }
  EXPECT_EQ(Zone::parse("asia/shanghai").name(), "Asia/Shanghai");
}

TEST(Zone, ARefusalSaysWhatMayBeMeant) {
  EXPECT_THAT(refusal_of([] { Zone::parse("CST"); }),
              AllOf(HasSubstr("America/Chicago"), HasSubstr("Asia/Shanghai")));
  EXPECT_THAT(refusal_of([] { Zone::parse("EST"); }), HasSubstr("America/New_York"));
  EXPECT_THAT(refusal_of([] { Zone::parse("Asia/Shangai"); }), HasSubstr("Asia/Shanghai"));
}

TEST(Zone, APathIsNoZoneEvenIfItsFileIsOne) {
  for (const char* name : {"/usr/share/zoneinfo/UTC", "../zoneinfo/UTC", "Asia/../UTC", "localtime",
                           "libc:localtime", "posix/UTC", "", "+25:00"}) {
    EXPECT_FALSE(Zone::find(name)) << name;
  }
}

TEST(Zone, ALookupTellsSkippedAndRepeatedTimes) {
  const Zone new_york = Zone::parse("America/New_York");
  const ZoneLookup repeated = new_york.lookup(Date::parse("2026-11-01"), 90min);

  EXPECT_EQ(new_york.lookup(Date::parse("2026-03-08"), 150min).kind, ZoneLookup::Kind::skipped);
  EXPECT_EQ(repeated.kind, ZoneLookup::Kind::repeated);
  EXPECT_EQ(repeated.earlier, parse_instant("2026-11-01T05:30:00Z"));
  EXPECT_EQ(repeated.later, parse_instant("2026-11-01T06:30:00Z"));
}

TEST(Zone, ADayWhoseMidnightIsSkippedBeginsAtTheChange) {
  EXPECT_EQ(Zone::parse("America/Sao_Paulo").start_of(Date::parse("2018-11-04")),
            parse_instant("2018-11-04T01:00:00-02:00"));
}

}  // namespace
}  // namespace nowline
