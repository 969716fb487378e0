#include <algorithm>
#include <map>
#include <utility>

#include "nowline/error.hpp"
#include "retrieval/collections.hpp"
#include "retrieval/own_dates.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {
namespace {

/// The changes of one transaction.
class Editor {
 public:
  explicit Editor(Shelf& shelf) : shelf_(shelf), collection_(shelf.collection) {}

  void put(const std::vector<Passage>& chunks) {
    const std::vector<Number> stored = shelf_.numbers_of(chunks.front().id);
    if (stored.empty() || !std::ranges::equal(shelf_.chunks(stored), chunks, &Passage::is_same)) {
      erase(stored);
      std::ranges::for_each(chunks, [this](const Passage& chunk) { add(chunk); });
    }
  }

  // Its postings stay, and are passed over, until the collection is rebuilt.
  void erase(const std::vector<Number>& document) {
    for (const Number number : document) {
      block_of(number).facts.at(number % Block::capacity).live = 0;
      shelf_.erase_chunk(number);
      --collection_.chunks;
    }
    collection_.documents -= document.empty() ? 0 : 1;
  }

  void finish() {
    if (collection_.numbered > 2 * collection_.chunks + Block::capacity ||
        (collection_.chunks == 0 && collection_.numbered > 0)) {
      rebuild();
    }
    flush();
  }

 private:
  Block& block_of(Number number) {
    const std::int64_t index = number / Block::capacity;
    if (!blocks_.contains(index)) {
      blocks_[index] =
          index * Block::capacity < collection_.numbered ? shelf_.block(index, true) : Block();
    }
    return blocks_[index];
  }

  void add(const Passage& chunk) {
    const auto number = static_cast<Number>(collection_.numbered);
    if (number % Posting::group_size == 0) {
      flush();
    }
    // A page's text begins with its title, but a row's may not.
    const std::string title = chunk.chunk == 0 ? chunk.title() : "";
    const std::string titled =
        chunk.text.find(title) == std::string::npos ? title + '\n' + chunk.text : "";
    const std::string_view words = titled.empty() ? chunk.text : titled;
    std::vector<Term> terms = terms_of(words);
    Block& block = block_of(number);
    block.add(chunk, static_cast<std::uint32_t>(terms.size()));
    std::ranges::copy(further_terms_of(words), std::back_inserter(terms));
    if (!chunk.vector.empty() && !shelf_.scans_vectors()) {
      append_code(block.codes, chunk.vector);
    }

    if (chunk.details.about) {
      std::ranges::copy(terms_to_file(*chunk.details.about, Filed::spoken_of),
                        std::back_inserter(terms));
    }
    if (chunk.details.updated_at) {
      const Date day = Zone::parse(shelf_.collection.zone).at(*chunk.details.updated_at).date;
      std::ranges::copy(terms_to_file(std::array{DateRange{day, day}}, Filed::updated),
                        std::back_inserter(terms));
    }
    std::ranges::sort(terms);
    for (auto term = terms.begin(); term != terms.end();) {
      const auto next = std::upper_bound(term, terms.end(), *term);
      const Posting posting{
          static_cast<std::uint16_t>(number % Posting::group_size),
          static_cast<std::uint16_t>(std::min<std::ptrdiff_t>(next - term, 65535))};
      postings_[*term].append(reinterpret_cast<const char*>(&posting), sizeof posting);
      term = next;
    }

    shelf_.put_chunk(number, chunk);
    ++collection_.numbered;
    ++collection_.chunks;
    collection_.documents += chunk.chunk == 0 ? 1 : 0;
  }

  void flush() {
    for (const auto& [index, block] : std::exchange(blocks_, {})) {
      shelf_.put_block(index, block);
    }
    for (const auto& [term, postings] : std::exchange(postings_, {})) {
      shelf_.append_postings(
          term, static_cast<Number>(collection_.numbered - 1) / Posting::group_size, postings);
    }
  }

  // Once most numbers are those of deleted chunks, so that updates cost no space for ever.
  void rebuild() {
    std::vector<Number> live;
    for (Number number = 0; number < collection_.numbered; ++number) {
      if (block_of(number).facts.at(number % Block::capacity).live != 0) {
        live.push_back(number);
      }
    }
    const std::vector<Passage> chunks = shelf_.chunks(live);

    shelf_.clear();
    blocks_.clear();
    postings_.clear();
    collection_.numbered = collection_.chunks = collection_.documents = 0;
    std::ranges::for_each(chunks, [this](const Passage& chunk) { add(chunk); });
  }

  Shelf& shelf_;
  Collection& collection_;
  std::map<std::int64_t, Block> blocks_;
  /// Those of the last group.
  std::map<Term, std::string> postings_;
};

}  // namespace

Collection Collections::ingest(std::string_view name,
                               const std::vector<std::vector<Passage>>& documents,
                               const IngestOptions& options) {
  const auto is_control = [](char byte) { return static_cast<unsigned char>(byte) < ' '; };
  if (name.empty() || name.size() > 100 || std::ranges::any_of(name, is_control)) {
    throw Error(ErrorCode::invalid_request, "A collection's name has 1 to 100 bytes, on one line.");
  }

  Collection stored;
  library_.write(name, [&](Shelf& shelf) {
    Collection& collection = shelf.collection;
    collection.zone = collection.zone.empty() ? options.zone : collection.zone;
    collection.alpha = options.alpha.value_or(collection.alpha);
    collection.half_life_days = options.half_life_days.value_or(collection.half_life_days);
    if (collection.numbered == 0 && !documents.empty()) {
      collection.dimension = std::ssize(documents.front().front().vector);
      collection.model = options.model;
    }

    Editor editor(shelf);
    for (const std::vector<Passage>& chunks : documents) {
      require_same_space(collection, options.model, chunks.front().vector.size());
      editor.put(chunks);
    }
    editor.finish();
    stored = collection;
  });
  return stored;
}

std::size_t Collections::erase(std::string_view name, const std::vector<std::string>& ids) {
  std::int64_t erased = 0;
  library_.write(get(name).name, [&](Shelf& shelf) {
    erased = shelf.collection.documents;
    Editor editor(shelf);
    for (const std::string& id : ids) {
      editor.erase(shelf.numbers_of(id));
    }
    editor.finish();
    erased -= shelf.collection.documents;
  });
  return static_cast<std::size_t>(erased);
}

}  // namespace nowline::retrieval
