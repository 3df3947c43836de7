lambent_tests(radiosity lambent_read)
