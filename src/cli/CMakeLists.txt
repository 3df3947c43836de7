find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
lambent_layer(cli USES api LINKS fmt::fmt EXCEPT main.cpp)
add_executable(lambent main.cpp)
target_link_libraries(lambent PRIVATE lambent_cli CLI11::CLI11 fmt::fmt)
# Nothing here is hot, and the parser compiles several times faster this way.
target_compile_options(lambent_cli PRIVATE -O1)
target_compile_options(lambent PRIVATE -O0)
