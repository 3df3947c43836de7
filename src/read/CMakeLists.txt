find_package(nlohmann_json 3.11 REQUIRED)
lambent_layer(read USES scene image LINKS nlohmann_json::nlohmann_json)
