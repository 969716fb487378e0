nowline_layer(memory
  SOURCES history.cpp intent.cpp recall.cpp remember.cpp variables.cpp
  USES prompt check
  DATA memory/intents.txt)
