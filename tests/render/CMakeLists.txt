lambent_tests(render lambent_trace)
