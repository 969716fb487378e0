# The languages are data, which this program turns into C++.
add_executable(nowline_rule_compiler
  compiler/expressions.cpp compiler/main.cpp compiler/needs.cpp compiler/patterns.cpp compiler/rules.cpp
  compiler/source.cpp compiler/translation.cpp compiler/words.cpp)
target_link_libraries(nowline_rule_compiler PRIVATE nowline_calendar)
target_compile_options(nowline_rule_compiler PRIVATE -O0)
nowline_warnings(nowline_rule_compiler)

set(data ${PROJECT_SOURCE_DIR}/data/language)
file(GLOB data_files CONFIGURE_DEPENDS ${data}/*/*)
set(compiled tables.cpp rules_1.cpp rules_2.cpp rules_3.cpp rules_4.cpp)
list(TRANSFORM compiled PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
add_custom_command(OUTPUT ${compiled} VERBATIM
  COMMAND nowline_rule_compiler ${data} ${compiled}
  DEPENDS nowline_rule_compiler ${data_files}
  COMMENT "Compiling data/language")
set_source_files_properties(${compiled} PROPERTIES COMPILE_OPTIONS -w)

nowline_layer(language
  SOURCES
    distance.cpp expression.cpp foreign.cpp identify.cpp language.cpp phrase.cpp repetition.cpp resolution.cpp scan.cpp
    shapes.cpp skimmer.cpp terms.cpp wording.cpp words.cpp evaluate/choice.cpp
    evaluate/clock.cpp evaluate/evaluate.cpp evaluate/evaluator.cpp evaluate/holidays.cpp
    evaluate/offsets.cpp evaluate/outcome.cpp evaluate/periods.cpp evaluate/ranges.cpp
    evaluate/schedule.cpp evaluate/workdays.cpp grammar/builder.cpp grammar/builder_parts.cpp
    grammar/builder_questions.cpp grammar/engine.cpp grammar/expressions.cpp grammar/finder.cpp lexer/character.cpp
    lexer/dictionary.cpp lexer/lexer.cpp lexer/lexicon.cpp lexer/sieve.cpp
  APART ${compiled}
  USES calendar json
  PUBLISHES language policy resolution
  PRIVATE ${CLD2_LIBRARY} ${UTF8PROC_LIBRARY}
  DATA language/foreign.toml language/traditional.toml)
