#include <thread>

#include "audit/record.hpp"
#include "store/variable_table.hpp"
#include "stores.hpp"

namespace nowline::store {

INSTANTIATE_TEST_SUITE_P(Each, StoreContract, testing::ValuesIn(StoreContract::kinds()),
                         [](const auto& kind) { return kind.param; });

namespace {

using conversation::Entry;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

Instant march(int number) {
  return Date::first_of(2026, 3).days() + std::chrono::days(number - 1);
}

Entry entry(std::string key, std::string note, conversation::EntryId parent = 0) {
  key.resize(conversation::key_bytes, '\0');
  return {.key = key, .parent = parent, .setup = "guard", .note = std::move(note), .zone = "UTC"};
}

audit::StoredRecord record(int number, std::string verdict) {
  return {audit::id_prefix(march(number)) + "0",
          march(number),
          march(number),
          std::move(verdict),
          "model",
          "",
          std::to_string(number)};
}

auto has_note(const char* note) {
  return Field(&Entry::note, note);
}

auto of_day(int number) {
  return Field(&audit::StoredRecord::json, std::to_string(number));
}

TEST_P(StoreContract, AnEntryComesBackWholeInAnotherProcess) {
  Entry stored = entry(std::string("\xFF\0'", 3), "现在：'); --");
  stored.note_is_part = true;
  stored.follow_up = "again";
  stored.as_of = parse_instant("1969-12-31T23:59:59.250Z");
  write({.entries = {stored}, .used_at = march(2)});

  const Entry read = open_again()->newest(stored.key, 5).at(0);

  EXPECT_EQ(std::tie(read.key, read.setup, read.note, read.note_is_part, read.follow_up, read.as_of,
                     read.zone),
            std::tie(stored.key, stored.setup, stored.note, stored.note_is_part, stored.follow_up,
                     stored.as_of, stored.zone));
  EXPECT_EQ(read.used_at, march(2));
}

TEST_P(StoreContract, APrefixFindsTheNewestFirst) {
  write(
      {.entries = {entry("ab\xFF", "1"), entry("ac", "2"), entry("ab1", "3"), entry("ab0", "4")}});

  EXPECT_THAT(store->newest("ab", 9), ElementsAre(has_note("4"), has_note("3"), has_note("1")));
  EXPECT_THAT(store->newest("ab", 1), ElementsAre(has_note("4")));
  EXPECT_EQ(store->first_known(std::vector<std::string_view>{"b", "ac", "ab"}), 1U);
  EXPECT_EQ(store->first_known(std::vector<std::string_view>{"b"}), std::nullopt);
}

TEST_P(StoreContract, AncestorsFollowOneBranch) {
  write({.entries = {entry("a", "root")}});
  const conversation::EntryId root = store->newest("a", 1).at(0).id;
  write({.entries = {entry("b", "left", root), entry("c", "right", root)}});
  const conversation::EntryId right = store->newest("c", 1).at(0).id;

  EXPECT_THAT(store->ancestors(right, 9), ElementsAre(has_note("right"), has_note("root")));
  EXPECT_THAT(store->ancestors(right, 1), ElementsAre(has_note("right")));
}

TEST_P(StoreContract, RecordsAreFilteredAndPaged) {
  write({.records = {record(1, "ok"), record(2, "model_error"), record(3, "ok")}});
  const auto first_page = store->records({.limit = 2});

  EXPECT_THAT(first_page, ElementsAre(of_day(3), of_day(2)));
  EXPECT_THAT(store->records({.before = first_page.back().sequence}), ElementsAre(of_day(1)));
  EXPECT_THAT(store->records({.verdict = "ok"}), ElementsAre(of_day(3), of_day(1)));
  EXPECT_THAT(store->records({.time = {march(2), march(3)}}), ElementsAre(of_day(2)));
  EXPECT_THAT(store->records({.model = "' OR 1=1 --"}), IsEmpty());
}

TEST_P(StoreContract, PruningKeepsWhatIsStillInUse) {
  write({.entries = {entry("a", "idle"), entry("b", "used")},
         .used_at = march(1),
         .records = {record(1, "ok"), record(9, "ok")}});
  write({.used = {store->newest("b", 1).at(0).id}, .used_at = march(9)});

  EXPECT_FALSE(store->prune(march(5), march(5)));

  EXPECT_THAT(store->newest("a", 1), IsEmpty());
  EXPECT_THAT(store->newest("b", 1), ElementsAre(has_note("used")));
  EXPECT_THAT(store->records({}), ElementsAre(of_day(9)));
}

TEST_P(StoreContract, WritersThatStartTogetherLoseNothing) {
  {
    std::vector<std::jthread> writers;
    writers.reserve(4);
    for (int writer = 0; writer < 4; ++writer) {
      writers.emplace_back([own = open_again()] {
        const Batch batch{.entries = {entry("a", "note")}};
        for (int count = 0; count < 25; ++count) {
          own->write({&batch, 1});
        }
      });
    }
  }

  EXPECT_EQ(store->newest("a", 1000).size(), 100U);
}

TEST_P(StoreContract, VariablesAreKeptByKey) {
  using memory::Variable;
  VariableTable table(store->database());
  const memory::Lifetime hour = memory::Lifetime::parse("1 hour");
  table.put("one", std::vector<Variable>{{"b", "1", {}, march(1)}, {"a", "2", hour, march(1)}});
  table.put("one", std::vector<Variable>{{"b", "3", {}, march(2)}});
  table.put("other", std::vector<Variable>{{"a", "4", {}, march(2)}});

  const std::vector<Variable> read = table.get("one");
  ASSERT_THAT(read, ElementsAre(Field(&Variable::value, "2"), Field(&Variable::value, "3")));
  EXPECT_EQ(read[0].lifetime.duration, std::chrono::hours(1));
  EXPECT_EQ(read[1].updated_at, march(2));
  EXPECT_THAT(table.erase("one", std::nullopt), ElementsAre("a", "b"));
  EXPECT_EQ(table.get("other").size(), 1U);
}

TEST_P(StoreContract, ANewerFormatIsRefusedUntouched) {
  store->open();
  connect()->run("UPDATE nowline_version SET version = 99");

  EXPECT_THAT(refusal_of([&] { open_again()->open(); }), testing::HasSubstr("format 99"));

  std::int64_t version = 0;
  connect()->run("SELECT version FROM nowline_version", {},
                 [&](const Row& row) { version = row.integer(0); });
  EXPECT_EQ(version, 99);
}

}  // namespace
}  // namespace nowline::store
