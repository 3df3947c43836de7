# Builds the pages into lambent_write.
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
