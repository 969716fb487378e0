#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "retrieval/metadata_filter.hpp"
#include "retrieval/ranking.hpp"
#include "retrieval/shelf.hpp"

namespace nowline::retrieval {

/// What an ingest says of its collection. Whatever is left out stays as it is.
struct IngestOptions {
  /// For a new collection.
  std::string zone;
  std::optional<double> alpha;
  std::optional<double> half_life_days;
  /// The model that made the vectors, if it is known.
  std::string model;
};

struct Search {
  Question question;
  /// Of unit length, or empty for BM25 alone.
  Vector vector;
  std::size_t k = 5;
  Formula formula;
  /// May be empty.
  MetadataFilter filter;
};

/// Dated documents, by collection. Any number of threads and processes may share one library.
class Collections {
 public:
  explicit Collections(Library& library) : library_(library) {}

  std::vector<Collection> list() { return library_.list(); }
  std::optional<Collection> find(std::string_view name);
  /// Throws Error, naming those that there are. So do the others that need a collection to exist.
  Collection get(std::string_view name);

  /// Each list is one document's chunks, and replaces any document with that id. All or nothing.
  Collection ingest(std::string_view name, const std::vector<std::vector<Passage>>& documents,
                    const IngestOptions& options);
  /// Gives how many of them there were.
  std::size_t erase(std::string_view name, const std::vector<std::string>& ids);
  void drop(std::string_view name);
  /// The first chunk of each document after this id.
  std::vector<Passage> documents(std::string_view name, std::string_view after, int limit);
  /// The chunks of each, of which an unknown one has none.
  std::vector<std::vector<Passage>> stored(std::string_view name,
                                           std::span<const std::string_view> ids);

  Ranking search(std::string_view name, const Search& search);

  /// Those of one block, read when a question first asks for an end of a series.
  struct Headings {
    std::mutex mutex;
    std::optional<std::vector<Heading>> read;
  };

  /// The blocks of one revision of a collection.
  struct Snapshot {
    std::int64_t serial = 0;
    std::int64_t revision = 0;
    bool has_codes = false;
    std::vector<std::int64_t> block_revisions;
    std::vector<std::shared_ptr<const Block>> blocks;
    std::vector<std::shared_ptr<Headings>> headings;
  };

 private:
  void read(std::string_view name, const Library::Step& step);
  /// Reads only the blocks that have changed since the last search.
  std::shared_ptr<const Snapshot> snapshot_of(Shelf& shelf, bool with_codes);

  Library& library_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Snapshot>, std::less<>> snapshots_;
};

/// Throws Error if vectors of this model and dimension cannot be compared with the collection's.
void require_same_space(const Collection& collection, std::string_view model,
                        std::size_t dimension);

}  // namespace nowline::retrieval
