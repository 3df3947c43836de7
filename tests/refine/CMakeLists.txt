lambent_tests(refine lambent_read)
