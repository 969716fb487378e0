nowline_layer(lint
  SOURCES lint.cpp placeholders.cpp words.cpp
  USES check
  DATA lint/words.toml)
