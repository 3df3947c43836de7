lambent_layer(scene USES core)
