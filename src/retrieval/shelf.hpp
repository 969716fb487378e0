#pragma once

#include <functional>
#include <span>

#include "retrieval/block.hpp"
#include "retrieval/terms.hpp"

// What collections need of a store.
namespace nowline::retrieval {

struct Collection {
  std::string name;
  /// Never used again, even for a collection of the same name.
  std::int64_t serial = 0;
  /// Goes up with each change.
  std::int64_t revision = 0;
  /// That in which a date with no time of day is read.
  std::string zone;
  double alpha = 0.7;
  double half_life_days = 90;
  /// 0 if it has no vectors.
  std::int64_t dimension = 0;
  /// Empty if the vectors came from the caller.
  std::string model;
  std::int64_t documents = 0;
  std::int64_t chunks = 0;
  /// The next chunk's number. Those of deleted chunks stay unused until the collection is rebuilt.
  std::int64_t numbered = 0;
};

/// One collection within one transaction.
class Shelf {
 public:
  virtual ~Shelf() = default;

  /// A write stores whatever is changed here.
  Collection collection;

  /// For each block, the collection's revision when it last changed.
  virtual std::vector<std::int64_t> block_revisions() = 0;
  virtual Block block(std::int64_t index, bool with_codes) = 0;
  virtual void put_block(std::int64_t index, const Block& block) = 0;

  /// A term's lists come together.
  virtual void each_posting_list(
      std::span<const Term> terms,
      const std::function<void(Term, Number group, std::string_view)>& read) = 0;
  virtual void append_postings(Term term, Number group, std::string_view postings) = 0;

  /// With their vectors, in the order asked for.
  virtual std::vector<Passage> chunks(std::span<const Number> numbers) = 0;
  virtual std::vector<Vector> vectors(std::span<const Number> numbers) = 0;
  /// A document's, in order.
  virtual std::vector<Number> numbers_of(std::string_view id) = 0;
  /// Those of the first chunks of the documents after this id, in order of id.
  virtual std::vector<Number> first_chunks(std::string_view after, int limit) = 0;
  /// In order, the first chunks from one number up to another: each with only its details, its
  /// metadata and the beginning of its text.
  virtual void each_opening(Number first, Number end,
                            const std::function<void(Number, const Passage&)>& read) = 0;
  virtual void put_chunk(Number number, const Passage& chunk) = 0;
  virtual void erase_chunk(Number number) = 0;
  /// Erases every chunk, block and posting.
  virtual void clear() = 0;

  /// Whether the database compares vectors itself, so that blocks need no codes.
  virtual bool scans_vectors() const = 0;
  /// If it does: exactly the nearest chunks with their cosines, nearest first.
  virtual std::vector<std::pair<Number, float>> nearest(const Vector& query, int count) = 0;
};

/// May be called from any thread. Throws Error if the store fails.
class Library {
 public:
  using Step = std::function<void(Shelf&)>;

  virtual ~Library() = default;

  /// The step sees one state of the collection. False if there is none of that name.
  virtual bool read(std::string_view name, const Step& step) = 0;
  /// All or nothing, and one at a time. A new collection has no zone yet.
  virtual void write(std::string_view name, const Step& step) = 0;
  virtual std::vector<Collection> list() = 0;
  virtual void drop(std::string_view name) = 0;
};

}  // namespace nowline::retrieval
