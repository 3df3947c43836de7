lambent_tests(api)
