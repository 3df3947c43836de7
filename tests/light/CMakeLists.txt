lambent_tests(light lambent_read)
