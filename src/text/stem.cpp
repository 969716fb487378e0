#include "text/stem.hpp"

#include <map>
#include <memory>
#include <string>

#include <libstemmer.h>

namespace nowline::text {

std::string_view stem_of(std::string_view word, std::string_view language) {
  using Stemmer = std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)>;
  thread_local std::map<std::string, Stemmer, std::less<>> stemmers;
  auto found = stemmers.find(language);
  if (found == stemmers.end()) {
    const std::string name(language);
    found =
        stemmers.emplace(name, Stemmer(sb_stemmer_new(name.c_str(), "UTF_8"), sb_stemmer_delete))
            .first;
  }
  const Stemmer& stemmer = found->second;
  if (!stemmer) {
    return word;
  }
  const sb_symbol* stem =
      sb_stemmer_stem(stemmer.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                      static_cast<int>(word.size()));
  return {reinterpret_cast<const char*>(stem),
          static_cast<std::size_t>(sb_stemmer_length(stemmer.get()))};
}

}  // namespace nowline::text
