#include <algorithm>
#include <array>
#include <map>
#include <random>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "generators.hpp"
#include "retrieval/collections.hpp"
#include "store/collection_tables.hpp"
#include "stores.hpp"

namespace nowline::store {
namespace {

using namespace retrieval;
using testing::ElementsAre;

Instant day(int number) {
  return Date::first_of(2026, 1).days() + std::chrono::days(number);
}

std::vector<std::string> ids_of(const Ranking& ranking) {
  std::vector<std::string> ids;
  std::ranges::transform(ranking.hits, std::back_inserter(ids),
                         [](const Hit& hit) { return hit.passage.id; });
  return ids;
}

TEST_P(StoreContract, AnotherProcessSeesUpdatesAndDeletions) {
  const auto other_store = open_again();
  CollectionTables tables(store->database());
  CollectionTables other_tables(other_store->database());
  Collections writer(tables);
  Collections reader(other_tables);
  const auto found = [&](const char* words) {
    return ids_of(reader.search("c", {{words, day(9)}}));
  };

  writer.ingest("c", {{{"a", 0, "green tea", {day(1)}}}, {{"b", 0, "black tea 红茶", {day(2)}}}},
                {"UTC"});
  EXPECT_THAT(found("green"), ElementsAre("a"));

  writer.ingest("c", {{{"a", 0, "coffee", {day(1)}}}}, {});
  EXPECT_THAT(found("green tea"), ElementsAre("b"));
  EXPECT_THAT(found("红茶"), ElementsAre("b"));

  EXPECT_EQ(writer.erase("c", {"b", "missing"}), 1U);
  EXPECT_THAT(found("tea coffee"), ElementsAre("a"));

  writer.drop("c");
  writer.ingest("c", {{{"z", 0, "tea", {day(1)}}}}, {"UTC"});
  EXPECT_THAT(found("tea coffee"), ElementsAre("z"));
}

TEST_P(StoreContract, UpdatesDoNotGrowACollectionForEver) {
  CollectionTables tables(store->database());
  Collections collections(tables);
  for (int round = 0; round < 6; ++round) {
    std::vector<std::vector<Passage>> documents;
    documents.reserve(400);
    for (int number = 0; number < 400; ++number) {
      documents.push_back(
          {{std::to_string(number), 0, fmt::format("w{} r{}", number, round), {day(1)}}});
    }
    collections.ingest("c", documents, {"UTC"});
  }

  EXPECT_EQ(collections.get("c").documents, 400);
  EXPECT_LT(collections.get("c").numbered, 2400);
  EXPECT_THAT(ids_of(collections.search("c", {{"w399", day(9)}})), ElementsAre("399"));
  EXPECT_THAT(ids_of(collections.search("c", {{"r0", day(9)}})), ElementsAre());
}

// The documentation's rules, applied to every document in turn.
std::vector<std::string> brute_force(const std::vector<std::vector<Passage>>& documents,
                                     const Search& search) {
  const Instant now = search.question.as_of;
  const auto in_force = [now](const Passage& one) {
    return one.dates.created_at <= now && one.dates.valid_from <= now;
  };
  std::map<std::string, std::pair<Instant, Instant>> newest;
  for (const auto& document : documents) {
    const Passage& one = document[0];
    newest[one.key] =
        in_force(one) ? std::max(newest[one.key], one.dates.edition()) : newest[one.key];
  }

  std::vector<std::pair<const Passage*, double>> valid;
  double best = 0;
  for (const auto& document : documents) {
    const Passage& one = document[0];
    const bool superseded =
        !search.formula.plain && !one.key.empty() && one.dates.edition() < newest[one.key];
    if (in_force(one) && now < one.dates.valid_until && !superseded) {
      best = std::max(
          best, valid.emplace_back(&one, std::max(0.0, dot(one.vector, search.vector))).second);
    }
  }
  for (auto& [one, score] : valid) {
    const double age = static_cast<double>((now - one->dates.created_at).count()) / 86'400'000;
    const bool counts = search.formula.plain || score >= best / 2;
    score =
        search.formula.alpha * score +
        (counts ? (1 - search.formula.alpha) * std::pow(0.5, age / search.formula.half_life_days)
                : 0);
  }
  std::ranges::stable_sort(valid, std::greater(), [](const auto& one) {
    return std::pair(one.second, one.first->dates.created_at);
  });

  std::vector<std::string> ids;
  for (std::size_t place = 0; place < std::min(valid.size(), search.k); ++place) {
    ids.push_back(valid[place].first->id);
  }
  return ids;
}

TEST_P(StoreContract, AVectorSearchIsTheTrueTopK) {
  if (GetParam() == "postgresql" && std::getenv("NOWLINE_TEST_PGVECTOR") == nullptr) {
    GTEST_SKIP() << "This PostgreSQL has no pgvector.";
  }
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): failures must repeat.
  const auto any_vector = [&random] {
    std::vector<float> numbers(40);
    std::ranges::generate(numbers, [&random] { return std::normal_distribution<float>()(random); });
    return read_vector(numbers);
  };
  const auto any_day = [&random] { return day(0) + std::chrono::minutes(random() % 1'500'000); };
  std::vector<std::vector<Passage>> documents;
  documents.reserve(2500);
  for (int number = 0; number < 2500; ++number) {
    const Dates dates{any_day(), number % 3 == 0 ? any_day() : Instant::min(),
                      number % 4 == 0 ? any_day() : Instant::max()};
    documents.push_back(
        {{std::to_string(number), 0, "", dates, number % 5 == 0 ? std::to_string(number % 200) : "",
          "{}", any_vector()}});
  }
  CollectionTables tables(store->database());
  Collections collections(tables);
  collections.ingest("c", documents, {"UTC"});

  for (int round = 0; round < 60; ++round) {
    const Formula formula{std::array{0.0, 0.3, 0.7, 1.0}.at(random() % 4),
                          std::array{7.0, 90.0, 730.0}.at(random() % 3), random() % 2 == 0};
    const Search search{{"", any_day()}, any_vector(), 1 + random() % 20, formula};
    EXPECT_EQ(ids_of(collections.search("c", search)), brute_force(documents, search))
        << "round " << round;
  }
}

RC_GTEST_PROP(Codes, BoundTheCosine, ()) {
  const int size = any_between(1, 100);
  const auto any_vector = [size] {
    std::vector<float> numbers(size);
    std::ranges::generate(numbers, [] {
      return std::pow(static_cast<float>(any_between(-1000, 1000)) + 0.5F, 3.0F);
    });
    return read_vector(numbers);
  };
  const Vector query = any_vector();
  const Vector stored = any_vector();

  std::string codes;
  append_code(codes, stored);
  std::vector<Interval> cosines;
  CodedQuery(query).bound_cosines(codes, cosines);

  RC_ASSERT(cosines.at(0).low <= dot(query, stored));
  RC_ASSERT(cosines.at(0).high >= dot(query, stored));
  RC_ASSERT(cosines.at(0).high - cosines.at(0).low < 0.05F);
}

}  // namespace
}  // namespace nowline::store
