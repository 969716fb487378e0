nowline_layer(diagnosis
  SOURCES dify.cpp inspect.cpp prefixes.cpp report.cpp run.cpp
  USES audit conversation memory
  PRIVATE yaml-cpp)
