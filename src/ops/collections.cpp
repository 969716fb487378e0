#include "ops/collections.hpp"

#include "ops/intake.hpp"
#include "settings/values.hpp"
#include "text/text.hpp"

namespace nowline::ops {

retrieval::Formula Weights::over(retrieval::Formula usual) const {
  if (preset) {
    usual.half_life_days = one_of(*preset, {"news", "docs"}) == 0 ? 7 : 90;
  }
  return {within("alpha", alpha.value_or(usual.alpha), 0, 1),
          within("half_life_days", half_life_days.value_or(usual.half_life_days), 0.001, 1e7),
          usual.plain};
}

Document Document::of(const retrieval::Passage& passage, const Zone& of_collection,
                      const Zone& zone) {
  const auto unless_open = [](Instant edge) {
    return edge == Instant::min() || edge == Instant::max() ? std::nullopt : std::optional(edge);
  };
  const auto day = [&](Instant edge) { return retrieval::day_of(edge, of_collection, zone); };
  const auto from = unless_open(passage.dates.valid_from);
  const auto until = unless_open(passage.dates.valid_until);
  DateRange valid{from ? std::optional(day(*from)) : std::nullopt};
  if (until) {
    // An end at midnight is that of the day before.
    const bool is_midnight =
        of_collection.start_of(day(*until)) == *until || zone.start_of(day(*until)) == *until;
    valid.end = day(*until) - (is_midnight ? 1 : 0);
  }
  return {passage.id,
          passage.text,
          passage.dates.created_at,
          from,
          until,
          json::null_if_empty(passage.key),
          {passage.metadata},
          json::null_if_empty(passage.title()),
          json::null_if_empty(passage.url()),
          json::null_if_empty(passage.details.path),
          day(passage.dates.created_at),
          from || until ? std::optional(valid) : std::nullopt,
          passage.details.updated_at,
          passage.details.dated_by,
          of_collection};
}

Ingest::Result Ingest::run(Context& context) const {
  Intake intake(*this, context);
  for (std::size_t index = 0; index < documents.size(); ++index) {
    intake.add(intake.renamed(parse_json(documents[index].text)),
               fmt::format("document {}", index + 1));
  }
  intake.accept();
  return intake.store([](std::size_t /*done*/, std::size_t /*all*/) {});
}

Collections::Result Collections::run(Context& context) const {
  Result result;
  for (const retrieval::Collection& collection : context.service.collections.list()) {
    result.collections.push_back({collection});
  }
  return result;
}

Documents::Result Documents::run(Context& context) const {
  const int most = static_cast<int>(within("limit", limit.value_or(100), 1, 10'000));
  Result result;
  const Zone own = Zone::parse(context.service.collections.get(collection).zone);
  for (const retrieval::Passage& first :
       context.service.collections.documents(collection, after, most)) {
    result.documents.push_back(Document::of(first, own, context.zone()));
  }
  if (std::ssize(result.documents) == most) {
    result.next = result.documents.back().id;
  }
  return result;
}

Delete::Result Delete::run(Context& context) const {
  retrieval::Collections& collections = context.service.collections;
  if (ids.has_value() == all) {
    throw Error(ErrorCode::invalid_request,
                "delete needs either `ids`, or `all` for the whole collection.");
  }
  if (ids) {
    return {collections.erase(collection, *ids)};
  }
  const auto documents = static_cast<std::size_t>(collections.get(collection).documents);
  collections.drop(collection);
  return {documents};
}

}  // namespace nowline::ops
