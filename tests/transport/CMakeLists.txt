lambent_tests(transport lambent_read)
