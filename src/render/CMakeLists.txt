if(NOT TARGET lambent_refine) # Until the solver exists.
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/refine ${PROJECT_BINARY_DIR}/layers/scene/refine SYMBOLIC)
  add_library(lambent_refine INTERFACE)
  target_link_libraries(lambent_refine INTERFACE lambent_scene)
endif()
lambent_layer(render USES refine image)
# Fused multiply-adds would round an edge differently for the two triangles that share it.
target_compile_options(lambent_render PRIVATE -ffp-contract=off -fno-trapping-math -fopenmp-simd)
