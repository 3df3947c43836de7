lambent_tests(image)
