nowline_layer(lint
  SOURCES lint.cpp placeholders.cpp
  USES check)
