find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
lambent_tests(read meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::draco)

# Optimising the validator's templates would take longer than all of these tests.
target_compile_options(test_read PRIVATE -O0)
