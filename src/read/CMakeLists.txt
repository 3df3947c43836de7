find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
lambent_layer(read USES scene image LINKS nlohmann_json::nlohmann_json PkgConfig::draco)
