lambent_tests(trace)
