lambent_layer(measure USES refine)
