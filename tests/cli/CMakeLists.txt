lambent_tests(cli lambent_image)
target_compile_definitions(test_cli PRIVATE LAMBENT_BINARY_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(test_cli lambent)
