lambent_layer(transport USES trace)
# The lanes of the light tree and of the guide are loops for the compiler to vectorise.
target_compile_options(lambent_transport PRIVATE -fopenmp-simd)
