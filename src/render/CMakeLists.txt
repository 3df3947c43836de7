lambent_layer(render USES refine image)
# Fused multiply-adds would round an edge differently for the two triangles that share it.
target_compile_options(lambent_render PRIVATE -ffp-contract=off -fno-trapping-math -fopenmp-simd)
