nowline_layer(language
  SOURCES
    anchor.cpp distance.cpp expression.cpp json.cpp json_input.cpp resolution.cpp scan.cpp
    terms.cpp words.cpp
    lexer/character.cpp lexer/lexer.cpp lexer/lexicon.cpp lexer/lexicon_file.cpp lexer/sieve.cpp
    grammar/finder.cpp grammar/moment.cpp grammar/numeric_dates.cpp grammar/numeric_times.cpp
    grammar/phrases.cpp
    grammar/en/clock.cpp grammar/en/dates.cpp grammar/en/days.cpp grammar/en/english.cpp
    grammar/en/numbers.cpp grammar/en/offsets.cpp grammar/en/periods.cpp grammar/en/ranges.cpp
    grammar/en/repeats.cpp
    grammar/zh/chinese.cpp grammar/zh/clock.cpp grammar/zh/dates.cpp grammar/zh/days.cpp
    grammar/zh/festivals.cpp grammar/zh/numbers.cpp grammar/zh/offsets.cpp grammar/zh/periods.cpp
    grammar/zh/ranges.cpp grammar/zh/repeats.cpp
    evaluate/choice.cpp evaluate/clock.cpp evaluate/evaluate.cpp evaluate/evaluator.cpp
    evaluate/holidays.cpp evaluate/offsets.cpp evaluate/outcome.cpp evaluate/periods.cpp
    evaluate/ranges.cpp evaluate/workdays.cpp
  USES calendar
  PUBLISHES language policy resolution
  PUBLIC nlohmann_json::nlohmann_json
  PRIVATE simdjson::simdjson ${UTF8PROC_LIBRARY}
  DATA language/en.lexicon language/signs.lexicon language/traditional.txt language/zh.lexicon)
