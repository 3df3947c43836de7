# What tools/bench and tools/race need from inside the library. They build it when they run.
find_package(nlohmann_json REQUIRED)
add_executable(lambent-probe EXCLUDE_FROM_ALL probe.cpp)
target_link_libraries(lambent-probe PRIVATE lambent_read lambent_write nlohmann_json::nlohmann_json)
