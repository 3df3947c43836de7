lambent_layer(light USES trace)
