lambent_tests(measure lambent_read lambent_write)
add_test(NAME measure.validation COMMAND ${PROJECT_SOURCE_DIR}/tools/validate --check --program $<TARGET_FILE:lambent>)
set_tests_properties(measure.validation PROPERTIES LABELS docs)
