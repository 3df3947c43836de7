lambent_layer(radiosity USES transport)
