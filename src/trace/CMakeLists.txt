find_package(embree REQUIRED)
lambent_layer(trace USES scene LINKS embree)
target_compile_definitions(lambent_trace PRIVATE LAMBENT_EMBREE=${EMBREE_VERSION_MAJOR})
