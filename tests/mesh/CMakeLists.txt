lambent_tests(mesh lambent_read)
