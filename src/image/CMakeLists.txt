# OpenImageIO loads some 260 libraries, so it stays in a module that is opened on first use.
# Debian's CMake config for it names a missing include folder, hence pkg-config.
find_package(PkgConfig REQUIRED)
pkg_check_modules(OpenImageIO REQUIRED IMPORTED_TARGET OpenImageIO)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)

lambent_layer(image USES core LINKS ${CMAKE_DL_LIBS} EXCEPT module.cpp halves.cpp)

add_library(lambent_codec MODULE module.cpp halves.cpp)
set_target_properties(lambent_codec PROPERTIES OUTPUT_NAME lambent-codec-${PROJECT_VERSION})
target_include_directories(lambent_codec PRIVATE ${PROJECT_BINARY_DIR}/layers/image)
target_link_libraries(lambent_codec PRIVATE lambent_core PkgConfig::OpenImageIO PkgConfig::webp)

target_compile_definitions(lambent_image PRIVATE LAMBENT_CODEC_MODULE="$<TARGET_FILE_NAME:lambent_codec>")
add_dependencies(lambent_image lambent_codec)
