# Fails if a file in FOLDER includes a header of a layer that it may not use. ALLOWED lists the
# layers' folders and their public headers, such as "time nowline/date.hpp".
string(REPLACE " " "|" allowed "data ${ALLOWED}")
file(GLOB_RECURSE files ${FOLDER}/*.cpp ${FOLDER}/*.hpp)
foreach(file ${files})
  file(STRINGS ${file} includes REGEX "^#include \"")
  list(FILTER includes EXCLUDE REGEX "^#include \"(${allowed})[/\"]")
  foreach(line ${includes})
    message(SEND_ERROR "${file}: ${line} is not from a layer below this one")
  endforeach()
endforeach()
