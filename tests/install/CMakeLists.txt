# Compiled here too, so that it is linted.
add_library(example OBJECT ${PROJECT_SOURCE_DIR}/docs/example/example.cpp)
target_link_libraries(example PRIVATE Lambent::lambent)

add_test(NAME Install.RunsAndEmbedsFromAScratchPrefix
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/install_test.bash ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
set_tests_properties(Install.RunsAndEmbedsFromAScratchPrefix PROPERTIES LABELS install)
