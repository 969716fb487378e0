nowline_layer(memory
  SOURCES history.cpp intent.cpp recall.cpp remember.cpp variables.cpp
  USES prompt lint json
  DATA memory/intents.toml)
