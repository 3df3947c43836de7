lambent_layer(write USES render)
