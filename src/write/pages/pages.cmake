# Builds the pages into lambent_write, with the libraries that pack their data and lit glTF.
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
target_link_libraries(lambent_write PRIVATE meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PNG::PNG ZLIB::ZLIB)

file(GLOB page_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*/* ${PROJECT_SOURCE_DIR}/shaders/*)
foreach(page walkthrough report)
  add_custom_command(
    OUTPUT ${page}_page.cpp
    COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_LIST_DIR}/${page}/index.html -DNAME=${page}_page
            -DOUTPUT=${page}_page.cpp -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
    DEPENDS ${page_sources} ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
    VERBATIM)
  target_sources(lambent_write PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${page}_page.cpp)
endforeach()
