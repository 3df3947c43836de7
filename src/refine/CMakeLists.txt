lambent_layer(refine USES light mesh)
