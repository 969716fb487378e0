#include <thread>

#include "audit/record.hpp"
#include "conversation/keys.hpp"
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
using testing::UnorderedElementsAre;

Instant march(int number) {
  return Date::first_of(2026, 3).days() + std::chrono::days(number - 1);
}

Entry entry(std::string key, std::string note, std::string parent = {}) {
  return {.key = std::move(key),
          .parent_key = std::move(parent),
          .setup = "digest",
          .note = std::move(note),
          .zone = "UTC"};
}

conversation::Found find(Store& store, conversation::Lookup lookup) {
  Deadline patient(60'000);
  conversation::Found found = store.find(std::move(lookup), patient);
  EXPECT_EQ(found.failure, "");
  return found;
}

std::vector<Entry> with_key(Store& store, const std::string& key, std::int64_t ancestors = 0) {
  return find(store, {.others = {{key, key.size()}}, .ancestors = ancestors}).entries;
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
  stored.settled = false;
  stored.details = {true,
                    true,
                    std::string("\0\xFF", 2),
                    {{3, 4, {conversation::Quoted::of("说明", 1, "text")}}}};
  write({.setup = "guard", .entries = {stored}, .received_at = march(2)});

  const auto found = find(*open_again(), {.others = {{stored.key, 1}}});

  EXPECT_EQ(json::text_of(found.entries), json::text_of(std::vector{stored}));
  EXPECT_EQ(found.entries.at(0).used_at, march(2));
  EXPECT_EQ(found.setups.at("digest"), "guard");
}

TEST_P(StoreContract, AProbeFindsBothEndsOfItsKeyAndTheirNeighbours) {
  call::Batch batch{.entries = {entry("a", "apart"), entry("b0", "before"), entry("b2", "after")}};
  for (int number = 10; number < 50; ++number) {
    batch.entries.push_back(entry("b1" + std::to_string(number), std::to_string(number)));
  }
  write(batch);

  EXPECT_THAT(with_key(*store, "b1"),
              testing::AllOf(testing::SizeIs(2 * conversation::Probe::few),
                             testing::IsSupersetOf({has_note("10"), has_note("49")})));
  EXPECT_THAT(find(*store, {.others = {{"b3", 1}}}).entries,
              testing::AllOf(testing::Contains(has_note("after")),
                             testing::Not(testing::Contains(has_note("apart")))));
}

TEST_P(StoreContract, ASettledEntryEndsTheLookup) {
  Entry unsettled = entry("b", "unsettled");
  unsettled.settled = false;
  write({.entries = {entry("a", "settled"), unsettled, entry("c", "other")}});
  const auto after = [this](const char* key) {
    return find(*store, {.likely = {{key, 1}}, .others = {{"c", 1}}}).entries;
  };

  EXPECT_THAT(after("a"), ElementsAre(has_note("settled")));
  EXPECT_THAT(after("b"), UnorderedElementsAre(has_note("unsettled"), has_note("other")));
}

TEST_P(StoreContract, AncestorsFollowOneBranch) {
  write({.entries = {entry("a", "root"), entry("b", "left", "a"), entry("c", "right", "a"),
                     entry("d", "leaf")},
         .relinked = {entry("d", "", "c")}});

  EXPECT_THAT(with_key(*store, "d", 9),
              UnorderedElementsAre(has_note("leaf"), has_note("right"), has_note("root")));
  EXPECT_THAT(with_key(*store, "d", 1), UnorderedElementsAre(has_note("leaf"), has_note("right")));
  EXPECT_THAT(store->ancestors(with_key(*store, "d").at(0).id),
              ElementsAre(has_note("leaf"), has_note("right"), has_note("root")));
}

TEST_P(StoreContract, OtherConversationsDoNotCrowdOutTheAncestorsOfASolidHit) {
  const std::string turn(conversation::key_end::turn, 't');
  call::Batch batch{.entries = {entry("a", "first"), entry("b", "second", "a"),
                                entry(turn + "ours", "third", "b")}};
  const std::string theirs = turn + "thei";
  for (const std::string other : {"1", "2", "3", "4"}) {
    batch.entries.push_back(entry("c" + other, "foreign"));
    batch.entries.push_back(entry(theirs + other, "foreign", "c" + other));
  }
  write(batch);

  EXPECT_THAT(find(*store, {.others = {{turn + "ours", turn.size()}}, .ancestors = 2}).entries,
              testing::Contains(has_note("first")));
}

TEST_P(StoreContract, CachedAncestorsGiveWayToAnotherProcessThatChangesThem) {
  write({.entries = {entry("a", "root"), entry("b", "second"), entry("c", "third", "b")}});
  const auto caching = open_again({0, 0}, 1U << 20U);
  const conversation::Lookup lookup{.others = {{"c", 1}}, .ancestors = 10};
  find(*caching, lookup);
  const conversation::Found again = find(*caching, lookup);
  EXPECT_THAT(again.entries, ElementsAre(has_note("third")));
  EXPECT_THAT(again.ancestors, ElementsAre(testing::Pointee(has_note("second"))));

  write({.relinked = {entry("b", "second", "a")}});

  EXPECT_THAT(find(*caching, lookup).entries,
              UnorderedElementsAre(has_note("third"), has_note("second"), has_note("root")));
}

TEST_P(StoreContract, ABatchThatIsStoredTwiceCountsOnce) {
  call::Batch batch{.entries = {entry("a", "note")}, .records = {record(1, "ok")}};
  batch.records[0].counts.requests = 1;
  write(batch);
  write(batch);

  EXPECT_EQ(with_key(*store, "a").size(), 1U);
  EXPECT_EQ(store->counts({march(1), march(2)}, std::chrono::minutes(1), 1).at(0).requests, 1);
}

TEST_P(StoreContract, AProvisionalEntryIsFoundHereUntilItIsWithdrawn) {
  write({.entries = {entry("a", "stored")}});
  write({.provisional = entry("b", "provisional", "a")});

  EXPECT_THAT(with_key(*store, "b"),
              UnorderedElementsAre(has_note("stored"), has_note("provisional")));
  EXPECT_THAT(with_key(*open_again(), "b"), IsEmpty());
  write({.withdrawn = "b"});
  EXPECT_THAT(with_key(*store, "b"), IsEmpty());
}

TEST_P(StoreContract, ABatchThatCannotBeStoredHoldsUpNoOther) {
  store->save({.entries = {entry("a", "before")}}, [](const std::string& /*failure*/) {});
  store->save({.entries = {entry("b", "not UTF-8: \xFF")}}, [](const std::string& /*failure*/) {});
  store->save({.entries = {entry("c", "after")}}, [](const std::string& /*failure*/) {});
  store->close();

  EXPECT_THAT(with_key(*open_again(), "a"), ElementsAre(has_note("before")));
  EXPECT_THAT(with_key(*open_again(), "c"), ElementsAre(has_note("after")));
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
         .received_at = march(1),
         .records = {record(1, "ok"), record(9, "ok")}});
  write({.used = {with_key(*store, "b").at(0).id}, .received_at = march(9)});

  write(*open_again({.ledger_days = 5, .audit_days = 5}), {.received_at = march(10)});

  EXPECT_THAT(with_key(*store, "a"), IsEmpty());
  EXPECT_THAT(with_key(*store, "b"), ElementsAre(has_note("used")));
  EXPECT_THAT(store->records({}), ElementsAre(of_day(9)));
}

TEST_P(StoreContract, WritersThatStartTogetherLoseNothing) {
  {
    std::vector<std::jthread> writers;
    writers.reserve(4);
    for (int writer = 0; writer < 4; ++writer) {
      writers.emplace_back([writer, own = open_again()] {
        Deadline patient(60'000);
        for (int count = 0; count < 25; ++count) {
          own->save({.records = {record(1 + 25 * writer + count, "ok")}}, patient);
        }
      });
    }
  }

  EXPECT_EQ(store->records({.limit = 1000}).size(), 100U);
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
