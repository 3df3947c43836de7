find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
lambent_layer(write USES render measure
              LINKS meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::zstd PNG::PNG ZLIB::ZLIB)
include(pages/pages.cmake)
