nowline_layer(lint
  SOURCES dify.cpp inspect.cpp lint.cpp prefixes.cpp report.cpp run.cpp words.cpp
  USES audit conversation memory
  PRIVATE yaml-cpp
  DATA lint/words.toml)
