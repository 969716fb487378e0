nowline_layer(language
  SOURCES
    distance.cpp expression.cpp foreign.cpp language.cpp phrase.cpp repetition.cpp resolution.cpp scan.cpp
    shapes.cpp skimmer.cpp terms.cpp wording.cpp words.cpp en/clock.cpp en/dates.cpp en/days.cpp en/english.cpp
    en/numbers.cpp en/offsets.cpp en/periods.cpp en/ranges.cpp en/repeats.cpp evaluate/choice.cpp
    evaluate/clock.cpp evaluate/evaluate.cpp evaluate/evaluator.cpp evaluate/holidays.cpp
    evaluate/offsets.cpp evaluate/outcome.cpp evaluate/periods.cpp evaluate/ranges.cpp
    evaluate/schedule.cpp evaluate/workdays.cpp grammar/finder.cpp grammar/intervals.cpp
    grammar/moment.cpp grammar/numeric_dates.cpp
    grammar/numeric_times.cpp grammar/phrases.cpp lexer/character.cpp lexer/lexer.cpp
    lexer/lexicon.cpp lexer/lexicon_file.cpp lexer/sieve.cpp zh/chinese.cpp zh/clock.cpp
    zh/dates.cpp zh/days.cpp zh/festivals.cpp zh/numbers.cpp zh/offsets.cpp zh/periods.cpp
    zh/ranges.cpp zh/repeats.cpp
  USES calendar json
  PUBLISHES language policy resolution
  PRIVATE ${UTF8PROC_LIBRARY}
  DATA
    language/en.cues language/foreign.toml language/zh.cues
    language/en.lexicon language/en.toml language/signs.lexicon language/traditional.toml
    language/zh.lexicon language/zh.toml)
