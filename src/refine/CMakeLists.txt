lambent_layer(refine USES radiosity mesh)
