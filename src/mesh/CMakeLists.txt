lambent_layer(mesh USES scene)
