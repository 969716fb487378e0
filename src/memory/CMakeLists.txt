nowline_layer(memory
  SOURCES age.cpp history.cpp intent.cpp recall.cpp remember.cpp stated_age.cpp variables.cpp
  USES prompt check)
