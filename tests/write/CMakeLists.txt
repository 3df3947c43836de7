lambent_tests(write)
