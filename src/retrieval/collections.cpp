#include "retrieval/collections.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {

void require_same_space(const Collection& collection, std::string_view model,
                        std::size_t dimension) {
  const auto describe = [](std::string_view name, std::size_t size) {
    return size == 0 ? "no vectors"
                     : fmt::format("vectors of {} dimensions{}", size,
                                   name.empty() ? "" : " from " + text::quoted(name));
  };
  // Where the caller made the vectors and named no model, only the dimension can be held against
  // them.
  if (static_cast<std::size_t>(collection.dimension) != dimension ||
      (!model.empty() && model != collection.model)) {
    throw Error(
        ErrorCode::invalid_request,
        fmt::format("The collection {} has {}, and this has {}. To change the model, ingest into a "
                    "new collection.",
                    text::quoted(collection.name), describe(collection.model, collection.dimension),
                    describe(model, dimension)));
  }
}

void Collections::read(std::string_view name, const Library::Step& step) {
  if (!library_.read(name, step)) {
    std::vector<std::string> names;
    std::ranges::transform(list(), std::back_inserter(names), &Collection::name);
    throw Error(ErrorCode::not_found,
                fmt::format("There is no collection {}. {}", text::quoted(name),
                            names.empty() ? "Make one with `nowline ingest`."
                                          : fmt::format("They are: {}.", fmt::join(names, ", "))));
  }
}

std::optional<Collection> Collections::find(std::string_view name) {
  std::optional<Collection> found;
  library_.read(name, [&found](Shelf& shelf) { found = shelf.collection; });
  return found;
}

Collection Collections::get(std::string_view name) {
  Collection found;
  read(name, [&found](Shelf& shelf) { found = shelf.collection; });
  return found;
}

void Collections::drop(std::string_view name) {
  library_.drop(get(name).name);
  const std::lock_guard lock(mutex_);
  snapshots_.erase(std::string(name));
}

std::vector<Passage> Collections::documents(std::string_view name, std::string_view after,
                                            int limit) {
  std::vector<Passage> first_chunks;
  read(name, [&](Shelf& shelf) { first_chunks = shelf.chunks(shelf.first_chunks(after, limit)); });
  return first_chunks;
}

std::vector<std::vector<Passage>> Collections::stored(std::string_view name,
                                                      std::span<const std::string_view> ids) {
  std::vector<std::vector<Passage>> documents(ids.size());
  library_.read(name, [&](Shelf& shelf) {
    for (std::size_t index = 0; index < ids.size() && shelf.collection.documents > 0; ++index) {
      if (const std::vector<Number> numbers = shelf.numbers_of(ids[index]); !numbers.empty()) {
        documents[index] = shelf.chunks(numbers);
      }
    }
  });
  return documents;
}

std::shared_ptr<const Collections::Snapshot> Collections::snapshot_of(Shelf& shelf,
                                                                      bool with_codes) {
  const Collection& collection = shelf.collection;
  // Held while blocks load, so that searches which start together load them once.
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const Snapshot>& known = snapshots_[collection.name];
  const bool usable =
      known && known->serial == collection.serial && (known->has_codes || !with_codes);
  if (usable && known->revision == collection.revision) {
    return known;
  }

  Snapshot fresh{collection.serial, collection.revision, usable ? known->has_codes : with_codes,
                 shelf.block_revisions()};
  for (std::size_t index = 0; index < fresh.block_revisions.size(); ++index) {
    const bool unchanged = usable && index < known->blocks.size() &&
                           known->block_revisions[index] == fresh.block_revisions[index];
    fresh.blocks.push_back(unchanged ? known->blocks[index]
                                     : std::make_shared<Block>(shelf.block(
                                           static_cast<std::int64_t>(index), fresh.has_codes)));
    fresh.headings.push_back(unchanged ? known->headings[index] : std::make_shared<Headings>());
  }
  return known = std::make_shared<Snapshot>(std::move(fresh));
}

}  // namespace nowline::retrieval
