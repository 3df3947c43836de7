lambent_tests(scene)
