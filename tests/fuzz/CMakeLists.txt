# One libFuzzer program for each format. tools/fuzz builds and runs them.
option(LAMBENT_FUZZ "Build the fuzz targets; needs clang" OFF)

# Without the option the source still compiles, so that it is linted and cannot fall behind.
add_library(fuzz_readers OBJECT readers.cpp)
target_link_libraries(fuzz_readers PUBLIC lambent_read)
target_compile_definitions(fuzz_readers PRIVATE LAMBENT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_library(fuzz_solution OBJECT solution.cpp)
target_link_libraries(fuzz_solution PUBLIC lambent_write)
target_include_directories(fuzz_solution PRIVATE ..)

if(LAMBENT_FUZZ)
  add_executable(fuzz_lambent)
  target_link_libraries(fuzz_lambent PRIVATE fuzz_solution -fsanitize=fuzzer)
  foreach(format json obj mtl ply gltf ies ldt csv)
    add_executable(fuzz_${format})
    target_link_libraries(fuzz_${format} PRIVATE fuzz_readers)
    target_link_options(fuzz_${format} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
