lambent_tests(api)

# The layers share one namespace and end in one library, where two types of one name would share each other's inline
# functions without a word from the linker. With every header in one file, the compiler refuses such a pair.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/*/*.h)
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
list(JOIN headers "" includes)
file(CONFIGURE OUTPUT all_headers.cpp CONTENT "${includes}")
add_library(all_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp)
target_include_directories(all_headers PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(all_headers PRIVATE lambent_api lambent_core)
